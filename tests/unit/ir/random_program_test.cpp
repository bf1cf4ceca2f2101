#include "unit/ir/random_program.h"

#include <gtest/gtest.h>

#include "unit/ir/run_kernel.h"

namespace tessera::ir {
namespace {

constexpr uint64_t seed_count = 1500;

RandomMemory outputs_of(const Function& kernel, uint64_t seed, uint32_t count, Isa isa = settings().isa) {
  RandomMemory memory(seed);
  interpret(kernel, memory.words.data(), count, isa);
  return memory;
}

TEST(RandomProgramTest, OptimisingKeepsEveryBit) {
  for (uint64_t seed = 0; seed < seed_count; ++seed) {
    Function kernel = RandomProgram::generate(seed);
    ASSERT_EQ(verify(kernel), "") << "seed " << seed;
    Function plain = kernel;
    canonicalise_visible_nans(plain);
    const uint32_t count = 1 + seed * 37 % RandomMemory::max_items;
    const RandomMemory expected = outputs_of(plain, seed, count);
    // A shader is optimised at link, and again in each kernel.
    for (int round = 0; round < 2; ++round) {
      optimise(kernel);
      ASSERT_EQ(verify(kernel), "") << "seed " << seed << "\n" << to_string(kernel);
      ASSERT_TRUE(outputs_of(kernel, seed, count) == expected) << "seed " << seed << ", round " << round;
    }
  }
}

TEST(RandomProgramTest, EveryInstructionSetGivesTheSameBits) {
  for (uint64_t seed = 0; seed < seed_count / 2; ++seed) {
    Function kernel = RandomProgram::generate(seed, /*sees_inactive_lanes=*/true);
    optimise(kernel);
    const RandomMemory expected = outputs_of(kernel, seed, 100, Isa::baseline);
    for (const Isa isa : {Isa::avx2, Isa::avx512}) {
      ASSERT_TRUE(isa > settings().isa || outputs_of(kernel, seed, 100, isa) == expected) << "seed " << seed;
    }
  }
}

TEST(RandomProgramTest, SerialFormRoundTripsAndRefusesCutBytes) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Function kernel = RandomProgram::generate(seed, /*sees_inactive_lanes=*/true);
    const std::vector<uint8_t> bytes = serialise(kernel);
    Function copy;
    ASSERT_TRUE(deserialise(bytes, copy));
    EXPECT_TRUE(copy == kernel);
    EXPECT_FALSE(deserialise(std::span(bytes).first(seed * bytes.size() / 50), copy));
  }
}

}  // namespace
}  // namespace tessera::ir
