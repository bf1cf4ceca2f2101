#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "ir/builder.h"
#include "unit/ir/run_kernel.h"

namespace tessera::ir {

inline Function build(FunctionRef<void()> body) {
  Builder builder;
  body();
  Function function = builder.finish();
  optimise(function);
  EXPECT_EQ(verify(function), "");
  return function;
}

// A kernel that replaces each of its arguments, a dense array of integers, by a function of it.
inline Function build_map(FunctionRef<Int(Int)> map) {
  return build([&] { store_item(arguments(), map(load_item<Int>(arguments(), Extent::exact)), Extent::exact); });
}

inline std::vector<int32_t> run(const Function& kernel, std::vector<int32_t> items) {
  interpret(kernel, items.data(), items.size());
  return items;
}

inline size_t count_of(const Function& function, Op op) {
  return std::ranges::count(function.instructions, op, &Instruction::op);
}

inline Int collatz_steps(Int start) {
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

}  // namespace tessera::ir
