// Loads a program binary whose checksum is right, as one that was damaged on purpose would have.
#include "linked_code.h"
#include "shader/program_binary.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace tessera::shader;
  const std::optional<ProgramRecipe> recipe = read_program_recipe({data, size});
  if (!recipe) return 0;
  if (!read_program_binary(write_program_binary(*recipe, "1"), "1")) std::abort();
  Modules modules;
  for (const auto& code : recipe->shaders) {
    modules.push_back(compile(*code).module);
    if (!modules.back()) return 0;
  }
  link_and_verify(modules, recipe->options);
  return 0;
}
