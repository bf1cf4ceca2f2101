#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/float_environment.h"
#include "exec/kernel.h"
#include "ir/builder.h"
#include "ir/function.h"
#include "kernels/texel.h"

namespace tessera::kernels {

using Record = std::array<uint32_t, 4>;
using Floats = std::array<float, 4>;

inline Record bits_of(const Floats& floats) { return std::bit_cast<Record>(floats); }
inline Floats floats_of(const Record& bits) { return std::bit_cast<Floats>(bits); }

// By constant folding, which is far quicker than making a kernel.
inline Record pack_constant(const TexelLayout& layout, const Record& channels) {
  const FloatEnvironment environment;
  const ir::Builder folder;
  const ir::Words stored = pack_texel(layout, {channels[0], channels[1], channels[2], channels[3]});
  Record result{};
  for (uint32_t word = 0; word < 4; ++word)
    result[word] = static_cast<uint32_t>(ir::constant_bits(stored[word]).value());
  return result;
}

// Runs the code that `body` emits on each pair of records. It also gets a pointer to `shared`.
inline std::vector<Record> run_per_item(
    const std::vector<Record>& first, const std::vector<Record>& second, const void* shared,
    FunctionRef<ir::Words(const ir::Words& first, const ir::Words& second, ir::Pointer shared)> body) {
  using namespace ir;
  std::vector<Record> results(first.size());
  const void* const pointers[] = {first.data(), second.data(), shared, results.data()};

  const FloatEnvironment environment;
  Builder builder;
  const auto pointer = [](int index) { return load<Pointer>(arguments(), index * 8, Access::invariant); };
  const Int offset = item_index() * sizeof(Record);
  const Words result = body(load_record(pointer(0), offset, 4), load_record(pointer(1), offset, 4), pointer(2));
  store_record(pointer(3), offset, result);
  make_ref<exec::Kernel>("test", builder.finish())->run(pointers, first.size());
  return results;
}

inline std::vector<Record> run_per_item(const std::vector<Record>& inputs,
                                        FunctionRef<ir::Words(const ir::Words&)> body) {
  return run_per_item(inputs, inputs, nullptr,
                      [&](const ir::Words& input, const ir::Words&, ir::Pointer) { return body(input); });
}

}  // namespace tessera::kernels
