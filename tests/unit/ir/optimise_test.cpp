#include <deque>

#include "ir/analysis.h"
#include "unit/ir/map_kernel.h"

namespace tessera::ir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(OptimiseTest, UnrollsSmallLoopsAndSplitsTheirArrays) {
  const Function kernel = build_map([](Int x) {
    const Array powers(Type::i32, 4);
    powers.set(0, x);
    for_range(1, 4, [&](Int i) { powers.set(i, Int(powers.get(i - 1)) * x); });
    return Int(powers.get(3));
  });
  EXPECT_EQ(kernel.size(), 6) << to_string(kernel);  // The arguments, a load, three products and a store.
  EXPECT_THAT(run(kernel, {2, 3}), ElementsAre(16, 81));
}

TEST(OptimiseTest, TurnsASmallIfIntoASelect) {
  const Function kernel = build_map([](Int x) {
    const Variable<Int> result(x);
    if_then(x < 0, [&] { result.set(x * x); });
    return result.get();
  });
  EXPECT_EQ(count_of(kernel, Op::begin_if), 0);
  EXPECT_THAT(run(kernel, {-3, 3}), ElementsAre(9, 3));
}

TEST(OptimiseTest, ACounterStaysUniformWhileLanesLeave) {
  const Function kernel = build_map(&collatz_steps);
  const Analysis analysis(kernel);
  std::vector<Shape> carried;
  for (ValueId id = 0; id < kernel.size(); ++id) {
    if (kernel[id].op == Op::carry) carried.push_back(analysis.shape(kernel.operand(id, 0)));
  }
  EXPECT_THAT(carried, ElementsAre(Shape::varying, Shape::uniform));
}

TEST(OptimiseTest, HoistsOnlyLoadsThatAreSafeAnywhere) {
  const auto loads_in_prologue = [](Access access) {
    const Function kernel = build(
        [&] { if_then(item_index() == 3, [&] { store(arguments(), 0, load<Int>(arguments(), 4, access) * 3); }); });
    const std::span prologue = std::span(kernel.instructions).first(Analysis(kernel).prologue_size());
    return std::ranges::count(prologue, Op::load, &Instruction::op);
  };
  EXPECT_EQ(loads_in_prologue(Access::invariant), 1);
  EXPECT_EQ(loads_in_prologue(Access::constant_all_lanes), 0);
  EXPECT_EQ(loads_in_prologue(Access::plain), 0);
}

TEST(OptimiseTest, MovesWorkOutOfLoopsAndIntoBranches) {
  const Function kernel = build_map([](Int x) {
    const Int seldom_needed = 1000 / x;
    const Variable<Int> sum(0);
    if_then(x > 2, [&] { for_range(0, x, [&](Int) { sum.set(sum.get() + x * x + seldom_needed); }); });
    return sum.get();
  });
  const Analysis analysis(kernel);
  for (const Op op : {Op::sdiv, Op::mul}) {
    const ValueId id = std::ranges::find(kernel.instructions, op, &Instruction::op) - kernel.instructions.begin();
    ASSERT_NE(analysis.parent(id), no_value);
    EXPECT_EQ(kernel[analysis.parent(id)].op, Op::begin_if) << to_string(kernel);
  }
  EXPECT_THAT(run(kernel, {2, 10}), ElementsAre(0, 2000));
}

TEST(OptimiseTest, ComputedNansAreCanonicalAndMovedOnesAreKept) {
  const Function kernel = build_map([](Int bits) {
    const Float x = bit_cast<Float>(bits);
    return bit_cast<Int>(select(item_index() == 0, x, (x + 1) * x));
  });
  EXPECT_EQ(count_of(kernel, Op::canonicalise), 1);
  EXPECT_THAT(run(kernel, {-5, -5}), ElementsAre(-5, 0x7fc00000));
}

TEST(OptimiseTest, FollowsAValueDownALongChainOfVariables) {
  constexpr int length = 500;
  const Function kernel = build_map([](Int bits) {
    std::deque<Variable<Float>> chain;
    for (int link = 0; link <= length; ++link) chain.emplace_back(0);
    // The first turn puts the lane's own value at the end, and each later one moves it a step to the front.
    for_range(0, length + 1, [&](Int) {
      for (int link = 0; link < length; ++link) chain[link].set(chain[link + 1].get());
      chain.back().set(bit_cast<Float>(bits) * 2);
    });
    return bit_cast<Int>(chain.front().get());
  });
  const Analysis analysis(kernel);
  for (ValueId id = 0; id < kernel.size(); ++id) {
    if (kernel[id].op == Op::variable && is_float(kernel[id].type)) ASSERT_EQ(analysis.shape(id), Shape::varying);
  }
  EXPECT_THAT(run(kernel, {0x3f800000, -5}), ElementsAre(0x40000000, 0x7fc00000));
}

TEST(OptimiseTest, DeepNestingNeedsNoStack) {
  constexpr int depth = 20000;
  const Function kernel = build_map([](Int x) {
    const Variable<Int> result(0);
    for (int level = 0; level < depth; ++level) begin_if(x != level);
    result.set(1);
    for (int level = 0; level < depth; ++level) end_if();
    return result.get();
  });
  EXPECT_THAT(run(kernel, {7, depth}), ElementsAre(0, 1));
}

TEST(VerifyTest, NamesAValueThatEscapesItsConstruct) {
  Function function;
  function.append({.op = Op::begin_block}, {});
  const ValueId inside = function.append({.op = Op::item_index, .type = Type::i32}, {});
  function.append({.op = Op::end}, {});
  function.append({.op = Op::sabs, .type = Type::i32}, {&inside, 1});
  EXPECT_THAT(verify(function), HasSubstr("%3 (sabs): an operand is not visible"));
}

}  // namespace
}  // namespace tessera::ir
