#include "bench/sweep/case.h"

#include <cctype>

namespace tessera::sweep {
namespace {

std::string case_name(std::string_view group, std::string_view what) {
  std::string name = std::string(group) + "/" + std::string(what);
  for (size_t at; (at = name.find("GL_")) != std::string::npos;) name.erase(at, 3);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

}  // namespace

bool Catalog::has(Needs needs) const {
  return needs == Needs::compatibility ? profile_ == Profile::compatibility
                                       : needs == Needs::any || profile_ != Profile::es;
}

void Catalog::add(std::string_view group, std::string_view what, Needs needs, const SetUp& set_up) {
  if (!has(needs)) return;
  cases_.push_back({case_name(group, what) + "/small", false, set_up});
  cases_.push_back({case_name(group, what) + "/large", true, set_up});
}

void Catalog::add_small(std::string_view group, std::string_view what, Needs needs, const SetUp& set_up) {
  if (has(needs)) cases_.push_back({case_name(group, what), false, set_up});
}

}  // namespace tessera::sweep
