#pragma once

#include <bit>
#include <cstdint>

#include "ir/function.h"
#include "ir/shader_ops.h"

namespace tessera::ir {

// The immediate of Op::texture.
struct TextureImmediate {
  uint16_t sampler;
  uint16_t present;  // A bit for each value of the request that is an operand, in for_each_value's order.
  TextureOp op;
  TextureTarget target;
  TexelKind kind;
  uint8_t shadow : 1;
  uint8_t is_scalar : 1;
  uint8_t gather_component : 6;

  static TextureImmediate from_bits(uint64_t bits) { return std::bit_cast<TextureImmediate>(bits); }
};

// The immediate of Op::read_image and Op::write_image.
struct ImageImmediate {
  uint16_t image;
  uint16_t present;  // As for a texture.
  ImageOp op;
  TextureTarget target;
  TexelKind kind;
  AtomicOp atomic;

  static ImageImmediate from_bits(uint64_t bits) { return std::bit_cast<ImageImmediate>(bits); }
};

// The immediate of the operations on a Memory. Their operands are the offset, and then the words or the Atomic's two.
struct MemoryImmediate {
  Memory memory;
  uint8_t word_count;
  AtomicOp atomic;

  static MemoryImmediate from_bits(uint64_t bits) {
    return std::bit_cast<MemoryImmediate>(static_cast<uint32_t>(bits));
  }
  uint64_t bits() const { return std::bit_cast<uint32_t>(*this); }
};

// The immediate of load_uniform, which gives one of the words that start at its operand.
struct UniformImmediate {
  uint16_t buffer;
  uint8_t word = 0;
  uint8_t last_word = 0;

  static UniformImmediate from_bits(uint64_t bits) {
    return std::bit_cast<UniformImmediate>(static_cast<uint32_t>(bits));
  }
  uint64_t bits() const { return std::bit_cast<uint32_t>(*this); }
};

// Whether a lane's result depends on the other lanes of its quad.
inline bool reads_quad(const Instruction& instruction, FunctionRef<bool(uint32_t sampler)> minds_level_of_detail) {
  if (instruction.op != Op::texture) return instruction.op == Op::quad_swizzle;
  const TextureImmediate lookup = TextureImmediate::from_bits(instruction.immediate);
  const bool is_implicit = lookup.op == TextureOp::sample || lookup.op == TextureOp::bias;
  return lookup.op == TextureOp::query_lod || (is_implicit && minds_level_of_detail(lookup.sampler));
}

// Calls `visit` with each value of a request, set or not, and the bit that stands for it.
template <class Visit>
void for_each_value(TextureRequest& request, Visit visit) {
  uint32_t index = 0;
  const auto visit_next = [&](auto& value) { visit(value, 1U << index++); };
  for (auto& coordinate : request.coordinates) visit_next(coordinate);
  visit_next(request.reference);
  visit_next(request.lod);
  for (auto& gradient : request.gradient_x) visit_next(gradient);
  for (auto& gradient : request.gradient_y) visit_next(gradient);
  for (auto& offset : request.offsets) visit_next(offset);
  visit_next(request.sample);
}

template <class Visit>
void for_each_value(ImageRequest& request, Visit visit) {
  uint32_t index = 0;
  const auto visit_next = [&](auto& value) { visit(value, 1U << index++); };
  for (auto& coordinate : request.coordinates) visit_next(coordinate);
  visit_next(request.sample);
  for (auto& word : request.texel) visit_next(word);
  visit_next(request.atomic.value);
  visit_next(request.atomic.comparator);
}

}  // namespace tessera::ir
