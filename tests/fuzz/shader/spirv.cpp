// The input is a SPIR-V module. Its entry points named "main" are specialised and linked together.
#include <algorithm>
#include <random>
#include <vector>

#include "linked_code.h"
#include "shader/spirv/compiler.h"

namespace {

using Words = std::vector<uint32_t>;
constexpr size_t header_size = 5;

Words to_words(const uint8_t* data, size_t size) {
  Words words(size / sizeof(uint32_t));
  std::copy_n(data, words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
  return words;
}

void mutate(Words& words, std::minstd_rand& random) {
  std::vector<size_t> starts;
  for (size_t i = header_size; i < words.size() && words[i] >> 16 != 0 && i + (words[i] >> 16) <= words.size();) {
    starts.push_back(i);
    i += words[i] >> 16;
  }
  if (starts.empty()) return;
  const auto any_instruction = [&] {
    const auto first = words.begin() + static_cast<ptrdiff_t>(starts[random() % starts.size()]);
    return std::span(first, *first >> 16);
  };
  const std::span<uint32_t> target = any_instruction();
  const std::span<uint32_t> other = any_instruction();
  const Words copy(other.begin(), other.end());
  const auto place = words.begin() + (target.data() - words.data());
  uint32_t& operand = target[target.size() - 1 - random() % std::max<size_t>(target.size() - 1, 1)];
  switch (random() % 8) {
    case 0: target[0] += random() % 9 - 4; break;  // Neighbouring opcodes have like operands.
    case 1: words.erase(place, place + static_cast<ptrdiff_t>(target.size())); break;
    case 2: words.insert(place, copy.begin(), copy.end()); break;
    case 3: operand ^= 1U << random() % 32; break;
    case 4: operand += random() % 9 - 4; break;
    case 5: operand = random() % 64; break;
    default: operand = copy[random() % copy.size()]; break;
  }
}

}  // namespace

// Changing bytes at random would seldom get past the validator.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  Words words = to_words(data, size);
  std::minstd_rand random(seed);
  mutate(words, random);
  size = std::min(words.size() * sizeof(uint32_t), max_size);
  std::copy_n(reinterpret_cast<const uint8_t*>(words.data()), size, data);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tessera::shader;
  if (!spirv::check_format(std::as_bytes(std::span(data, size))).empty()) return 0;
  const Words words = to_words(data, size);
  std::vector<tessera::Ref<const Module>> modules;
  for (const Stage stage : all_stages) {
    if (auto module = spirv::compile(stage, words, "main", {}).module) modules.push_back(std::move(module));
  }
  if (!modules.empty()) link_and_verify(modules, {.separable = true});
  return 0;
}
