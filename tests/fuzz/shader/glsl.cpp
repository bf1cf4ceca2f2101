// Compiles and links a program. Each shader follows an '@' and a digit, which is its stage's place in the pipeline.
#include <algorithm>
#include <cctype>
#include <random>
#include <vector>

#include "linked_code.h"
#include "shader/glsl/compiler.h"

namespace {

int kind_of(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_' ? 1
         : std::isspace(static_cast<unsigned char>(c))           ? 0
                                                                 : 2;
}

// Names and numbers, and single punctuation marks, each with the space that follows it.
std::vector<std::string_view> split(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t start = 0, stop = 0; start < text.size(); start = stop) {
    stop = start + 1;
    while (stop < text.size() && kind_of(text[start]) == 1 && kind_of(text[stop]) == 1) ++stop;
    while (stop < text.size() && kind_of(text[stop]) == 0) ++stop;
    tokens.push_back(text.substr(start, stop - start));
  }
  return tokens;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// Changing bytes nearly always makes a syntax error. Moving whole tokens about reaches the checks and the linker.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  const std::vector<std::string_view> tokens = split({reinterpret_cast<const char*>(data), size});
  if (tokens.empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const size_t place = random() % tokens.size();
  size_t source = random() % tokens.size();
  for (int tries = 0; tries < 8 && kind_of(tokens[source][0]) != kind_of(tokens[place][0]); ++tries) {
    source = random() % tokens.size();
  }
  const bool swaps_one = random() % 2 == 0;
  const size_t removed = swaps_one ? 1 : random() % 4;
  const size_t added = swaps_one ? 1 : random() % 5;
  std::string text;
  const auto append = [&](size_t first, size_t stop) {
    for (size_t i = first; i < std::min(stop, tokens.size()); ++i) text += tokens[i];
  };
  append(0, place);
  append(source, source + added);
  if (!text.empty() && kind_of(text.back()) == 1) text += ' ';
  append(place + removed, tokens.size());
  return text.copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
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
// NOLINTEND(readability-identifier-naming)
