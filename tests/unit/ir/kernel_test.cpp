// Kernels from the builder, through the optimiser, to the interpreter.
#include "unit/ir/map_kernel.h"

namespace tessera::ir {
namespace {

using testing::ElementsAre;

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

}  // namespace
}  // namespace tessera::ir
