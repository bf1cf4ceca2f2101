// Parses and links an ARB vertex or fragment program.
#include <array>

#include "linked_code.h"
#include "shader/arb/program.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace tessera;
  using namespace tessera::shader;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  arb::ParseResult result = arb::parse(text.starts_with("!!ARBfp") ? Stage::fragment : Stage::vertex, text);
  if (!result.program) return 0;
  const std::array<Ref<const Module>, 1> modules = {make_ref<arb::ProgramModule>(*std::move(result.program))};
  link_and_verify(modules, {.compatibility = true});
  return 0;
}
