// Kernels from the builder, through the optimiser, to the interpreter.

#include <gmock/gmock.h>

#include <algorithm>
#include <deque>

#include "ir/analysis.h"
#include "ir/shader_interface.h"
#include "ir/splice.h"
#include "unit/ir/run_kernel.h"

namespace tessera::ir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Function build(FunctionRef<void()> body) {
  Builder builder;
  body();
  Function function = builder.finish();
  optimise(function);
  EXPECT_EQ(verify(function), "");
  return function;
}

// A kernel that replaces each of its arguments, a dense array of integers, by a function of it.
Function build_map(FunctionRef<Int(Int)> map) {
  return build([&] { store_item(arguments(), map(load_item<Int>(arguments(), Extent::exact)), Extent::exact); });
}

std::vector<int32_t> run(const Function& kernel, std::vector<int32_t> items) {
  interpret(kernel, items.data(), items.size());
  return items;
}

size_t count_of(const Function& function, Op op) {
  return std::ranges::count(function.instructions, op, &Instruction::op);
}

Int collatz_steps(Int start) {
  const Variable<Int> number(start);
  const Variable<Int> steps(0);
  loop([&](Label done) {
    const Int n = number.get();
    leave(done, n == 1);
    if_else((n & 1) == 0, [&] { number.set(n / 2); }, [&] { number.set(3 * n + 1); });
    steps.set(steps.get() + 1);
  });
  return steps.get();
}

TEST(KernelTest, LanesLeaveALoopAtDifferentTimes) {
  EXPECT_THAT(run(build_map(&collatz_steps), {1, 6, 27, 2, 97}), ElementsAre(0, 8, 111, 1, 118));
}

TEST(KernelTest, WorkCountsLoopTurns) {
  const Function kernel = build_map(&collatz_steps);
  int32_t brief = 2;
  int32_t lengthy = 27;
  EXPECT_GT(interpret(kernel, &lengthy, 1), 20 * interpret(kernel, &brief, 1));
}

TEST(KernelTest, AnExitLeavesSeveralLoops) {
  const Function kernel = build_map([](Int product) {
    const Variable<Int> found(-1);
    block([&](Label search) {
      for_range(2, 50, [&](Int a) {
        for_range(a, 50, [&](Int b) {
          if_then(a * b == product, [&] {
            found.set(100 * a + b);
            leave(search);
          });
        });
      });
    });
    return found.get();
  });
  EXPECT_THAT(run(kernel, {35, 13, 4, 2401}), ElementsAre(507, -1, 202, 4949));
}

TEST(KernelTest, ExactArraysAreNotTouchedPastTheCount) {
  std::vector<int32_t> items(80, 5);
  interpret(build_map([](Int x) { return x + item_index(); }), items.data(), 67);
  EXPECT_EQ(items[66], 71);
  EXPECT_EQ(items[67], 5);
}

TEST(KernelTest, InactiveLanesDoNotFollowWildOffsets) {
  const Function kernel = build_map([](Int offset) {
    const Variable<Int> result(-1);
    if_then(UInt(offset) < 8, [&] { result.set(load<Int>(arguments(), offset)); });
    return result.get();
  });
  EXPECT_THAT(run(kernel, {4, INT32_MAX, 0, INT32_MIN}), ElementsAre(INT32_MAX, -1, 4, -1));
}

TEST(KernelTest, ScattersGoInLaneOrder) {
  const Function kernel = build([] { store(arguments(), 4 * (item_index() & 1), item_index(), item_index() != 4); });
  EXPECT_THAT(run(kernel, {9, 9, 9, 9, 9}), ElementsAre(2, 3, 9, 9, 9));
}

TEST(KernelTest, QuadsThatShareAnAddressKeepEachOthersElements) {
  const Function kernel = build([] {
    const Int item = item_index();
    store_quad(arguments(), 4, 4, {UInt(item)}, (item == 1) | (item == 2) | (item == 6) | (item == 7));
  });
  EXPECT_THAT(run(kernel, std::vector(8, -1)), ElementsAre(-1, -1, 1, 6, 7, -1, -1, -1));
}

TEST(KernelTest, DerivativesInABranchSeeTheOtherLanes) {
  const Function kernel = build_map([](Int x) {
    const Variable<Int> result(0);
    if_then(x == 3, [&] { result.set(1000 / (quad_broadcast(x * x, 2) - quad_broadcast(x * x, 0))); });
    return result.get();
  });
  EXPECT_THAT(run(kernel, {3, 4, 7, 8}), ElementsAre(25, 0, 0, 0));
}

TEST(KernelTest, ArrayIndicesAreBoundedAndTablesAreRead) {
  static constexpr int32_t table[] = {10, 20, 30};
  const Function kernel = build_map([](Int index) {
    const Array array(Type::i32, 4);
    for_range(1, 4, [&](Int i) { array.set(i, load<Int>(constant_table(table, sizeof(table)), 4 * (i - 1))); });
    return Int(array.get(index));
  });
  EXPECT_THAT(run(kernel, {0, 2, 4, -1}), ElementsAre(0, 20, 30, 30));
}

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

// Every input is the item, and the result is output 0, or -1 if the lane was discarded.
struct MapEnvironment : ShaderEnvironment {
  Value load_input(uint32_t slot, Int) override { return input + slot; }
  void store_output(uint32_t slot, UInt value) override {
    if (slot == 0) output = Int(value);
  }
  Words texture(const TextureRequest& request) override {
    EXPECT_FALSE(request.reference.has_value());
    return {UInt(request.coordinates[1]), UInt(request.offsets[0]), request.sampler,
            request.target == TextureTarget::cube ? 1 : 0};
  }
  Mask is_abandoned() override { return has_run_out; }

  Int input;
  Int output = 0;
  bool has_run_out = false;
};

template <class Environment = MapEnvironment>
Function kernel_of(const Function& shader, bool has_run_out = false) {
  return build_map([&](Int item) {
    Environment environment;
    environment.input = item;
    environment.has_run_out = has_run_out;
    const Mask alive = splice(shader, environment);
    return select(alive, environment.output, -1);
  });
}

TEST(SpliceTest, ADiscardedLaneKeepsNoLoopAlive) {
  const Function shader = build([] {
    const Int start(load_input(0));
    if_then(start < 1, &discard);
    const Int steps = collatz_steps(start);
    store_output(0, steps + 1000 * quad_broadcast(start, 0));
  });
  EXPECT_TRUE(summarise(shader).discards);
  EXPECT_THAT(run(kernel_of(shader), {6, 0, 2, -1}), ElementsAre(6008, -1, 6001, -1));
}

TEST(SpliceTest, AnEndlessLoopCanBeAbandoned) {
  const Function shader = build([] {
    loop([](Label) {});
    store_output(0, Int(4));
  });
  EXPECT_THAT(run(kernel_of(shader, /*has_run_out=*/true), {0}), ElementsAre(4));
}

TEST(SpliceTest, ATextureRequestArrivesWhole) {
  const Function shader = build([] {
    TextureRequest request{.op = TextureOp::fetch, .target = TextureTarget::cube, .sampler = 3};
    request.coordinates = {Int(0), load_input(0)};
    request.offsets[0] = 2;
    const Words words = texture(request);
    store_output(0, 1000 * words[0] + 100 * words[1] + 10 * words[2] + words[3]);
  });
  EXPECT_THAT(summarise(shader).samplers, ElementsAre(3));
  EXPECT_FALSE(summarise(shader).uses_quads);
  EXPECT_THAT(run(kernel_of(shader), {7}), ElementsAre(7231));
}

TEST(SpliceTest, ALookupInABranchIsRightInTheLanesThatADerivativeReads) {
  // Gives the coordinate's magnitude, with a fast path for batches in which none is negative.
  struct FastPathEnvironment final : MapEnvironment {
    Words texture(const TextureRequest& request) override {
      const Int coordinate(request.coordinates[0]);
      return {UInt(select(any(coordinate < 0), abs(coordinate), coordinate)), 0, 0, 0};
    }
  };
  const Function shader = build([] {
    const Int input(load_input(0));
    const Variable<UInt> result(0);
    if_then(input == 1,
            [&] { result.set(quad_broadcast(texture({.op = TextureOp::fetch, .coordinates = {input}})[0], 1)); });
    store_output(0, result.get());
  });
  EXPECT_THAT(run(kernel_of<FastPathEnvironment>(shader), {1, -7, 2, 3}), ElementsAre(7, 0, 0, 0));
}

TEST(SpliceTest, ARenumberedInputReadsItsNewSlotAndADroppedOneZero) {
  Function shader = build([] { store_output(0, load_input(0) + load_input(1)); });
  renumber_inputs(shader, std::array{20U, dropped_slot});
  optimise(shader);
  EXPECT_THAT(summarise(shader).inputs, ElementsAre(20));
  EXPECT_THAT(run(kernel_of(shader), {1}), ElementsAre(21));
}

}  // namespace
}  // namespace tessera::ir
