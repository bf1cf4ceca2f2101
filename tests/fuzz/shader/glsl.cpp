// Compiles and links a program. Each shader follows an '@' and a digit, which is its stage's place in the pipeline.
#include <vector>

#include "linked_code.h"
#include "shader/glsl/compiler.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace tessera;
  using namespace tessera::shader;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::vector<Ref<const Module>> modules;
  for (size_t start = text.find('@'); start < size && start + 1 < size;) {
    const size_t stop = text.find('@', start + 2);
    const auto stage = static_cast<Stage>(data[start + 1] % 8 % static_cast<int>(Stage::count));
    const glsl::CompileResult result =
        glsl::compile(stage, text.substr(start + 2, stop - start - 2), glsl::Profile::compatibility);
    if (!result.module) return 0;
    modules.push_back(result.module);
    start = stop;
  }
  if (!modules.empty()) link_and_verify(modules, {.compatibility = true});
  return 0;
}
