// The input is a SPIR-V module. Its entry points named "main" are specialised and linked together.
#include <cstring>
#include <vector>

#include "linked_code.h"
#include "shader/spirv/compiler.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tessera::shader;
  if (!spirv::check_format(std::as_bytes(std::span(data, size))).empty()) return 0;
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  std::memcpy(words.data(), data, size);
  std::vector<tessera::Ref<const Module>> modules;
  for (const Stage stage : all_stages) {
    if (auto module = spirv::compile(stage, words, "main", {}).module) modules.push_back(std::move(module));
  }
  if (!modules.empty()) link_and_verify(modules, {.separable = true});
  return 0;
}
