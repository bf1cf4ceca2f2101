#include "shader/glsl/check/scopes.h"

#include <algorithm>

namespace tessera::shader::glsl {

void Scopes::close() {
  for (; entries_.size() > starts_.back(); entries_.pop_back()) {
    const Entry& entry = entries_.back();
    if (entry.hidden) {
      visible_[entry.name] = *entry.hidden;
    } else {
      visible_.erase(entry.name);
    }
  }
  starts_.pop_back();
  while (!precisions_.empty() && precisions_.back().depth > starts_.size()) precisions_.pop_back();
}

void Scopes::add(std::string_view name, Symbol symbol) {
  const auto [slot, is_new] = visible_.try_emplace(name);
  entries_.push_back({name, std::move(symbol), is_new ? std::nullopt : std::optional(slot->second)});
  slot->second = entries_.size() - 1;
}

const Symbol* Scopes::find(std::string_view name) const {
  const auto found = visible_.find(name);
  return found == visible_.end() ? nullptr : &entries_[found->second].symbol;
}

const Symbol* Scopes::find_in_innermost(std::string_view name) const {
  const auto found = visible_.find(name);
  if (found == visible_.end() || (!is_global() && found->second < starts_.back())) return nullptr;
  return &entries_[found->second].symbol;
}

void Scopes::set_default_precision(BasicType type, Precision precision) {
  std::erase_if(precisions_,
                [&](const DefaultPrecision& old) { return old.type == type && old.depth == starts_.size(); });
  precisions_.push_back({type, precision, starts_.size()});
}

Precision Scopes::default_precision(BasicType type) const {
  const auto found = std::ranges::find(precisions_.rbegin(), precisions_.rend(), type, &DefaultPrecision::type);
  return found == precisions_.rend() ? Precision::unspecified : found->precision;
}

}  // namespace tessera::shader::glsl
