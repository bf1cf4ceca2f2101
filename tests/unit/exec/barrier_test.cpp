#include <gtest/gtest.h>

#include <numeric>

#include "exec/kernel.h"
#include "ir/builder.h"
#include "ir/time_limit.h"
#include "unit/ir/random_program.h"
#include "unit/ir/run_kernel.h"

namespace tessera::exec {
namespace {

using namespace ir;

void run(Function function, void* arguments, uint32_t count) {
  const FloatEnvironment environment;
  Kernel("test", std::move(function)).run(arguments, count);
}

// These read a lane that may be inactive, and such a lane keeps no values across a barrier.
Function without_quad_reads(Function kernel) {
  const ValueId zero =
      std::ranges::find(kernel.instructions, Op::constant, &Instruction::op) - kernel.instructions.begin();
  for (Instruction& instruction : kernel.instructions) {
    if (instruction.op == Op::load_quad) kernel.operand_pool[instruction.first_operand + 1] = zero;
    if (instruction.op == Op::quad_swizzle) instruction.immediate = 0b11'10'01'00;
    if (instruction.op == Op::store_quad) instruction = {};
  }
  return kernel;
}

Function with_random_barriers(Function kernel, uint64_t seed, uint32_t count) {
  std::mt19937_64 random(seed);
  std::vector<ValueId> order;
  for (ValueId id = 0, size = kernel.size(); id < size; ++id) {
    if (kernel[id].op != Op::result && random() % (seed % 2 == 0 ? 8 : 60) == 0) {
      order.push_back(
          kernel.append({.op = Op::barrier, .flags = count % max_lanes == 0 ? Flags::all_lanes : uint8_t{0}}, {}));
    }
    order.push_back(id);
  }
  return reorder(kernel, order);
}

// The items of a random program keep to themselves, so waiting for each other must change nothing.
TEST(BarrierTest, EveryKindOfValueOutlivesBarriersAnywhere) {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    const Function kernel = without_quad_reads(RandomProgram::generate(seed));
    const uint32_t count = seed % 3 == 0 ? 2 * max_lanes : 1 + seed * 37 % RandomMemory::max_items;
    RandomMemory expected(seed);
    run(kernel, expected.words.data(), count);
    RandomMemory memory(seed);
    run(with_random_barriers(kernel, seed, count), memory.words.data(), count);
    ASSERT_TRUE(memory == expected) << "seed " << seed;
  }
}

TEST(BarrierTest, ItemsSeeEachOthersStoresInALoop) {
  constexpr uint32_t count = 300;
  Builder builder;
  const Pointer sums = arguments() + 4;
  const Int size = load<Int>(arguments(), 0, Access::invariant);
  const Variable<Int> distance(1);
  loop([&](Label done) {
    leave(done, distance.get() >= size);
    const Int other = item_index() - distance.get();
    const Int addend = select(other >= 0, load<Int>(sums, max(other, 0) * 4), 0);
    barrier();
    store(sums, item_index() * 4, load<Int>(sums, item_index() * 4) + addend);
    barrier();
    distance.set(distance.get() * 2);
  });
  std::vector<uint32_t> memory(1 + count);
  std::iota(memory.begin(), memory.end(), count);
  std::vector<uint32_t> expected = memory;
  std::partial_sum(memory.begin() + 1, memory.end(), expected.begin() + 1);
  run(builder.finish(), memory.data(), count);
  EXPECT_EQ(memory, expected);
}

TEST(BarrierTest, AnEndlessLoopAroundABarrierEndsWhenItsTimeHasPassed) {
  Builder builder;
  loop([](Label done) {
    leave(done, is_overdue(arguments()));
    barrier();
  });
  TimeLimit limit;
  run(builder.finish(), &limit, 70);
  EXPECT_EQ(limit.has_passed, 1U);
}

}  // namespace
}  // namespace tessera::exec
