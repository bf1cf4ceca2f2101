#include "ir/shader_ops.h"

#include <algorithm>
#include <numeric>

#include "ir/emitter.h"
#include "ir/passes.h"
#include "ir/shader_encoding.h"

namespace tessera::ir {
namespace {

using Factors = std::pair<Float, Float>;

std::optional<Factors> factors_of(Float product) {
  const Function& function = current_emitter().function();
  if (function[product.id()].op != Op::fmul) return std::nullopt;
  const std::span<const ValueId> factors = function.operands(product.id());
  return Factors{Float(Value::from_id(factors[0])), Float(Value::from_id(factors[1]))};
}

// Emits a texture or image operation whose operands are the values of the request that are set.
template <class Request, class Immediate>
Words emit_request(Op op, Request request, Immediate immediate) {
  std::array<Value, max_operands> operands;
  size_t count = 0;
  for_each_value(request, [&](Value value, uint32_t bit) {
    if (!value.has_value()) return;
    immediate.present |= bit;
    operands[count++] = value;
  });
  const Instruction instruction{.op = op, .immediate = std::bit_cast<uint64_t>(immediate)};
  return words_of(emit_checked(instruction, {operands.data(), count}), 4);
}

}  // namespace

UInt load_input(uint32_t slot) { return UInt(emit(Op::load_input, Type::i32, {}, slot)); }
UInt load_input(uint32_t slot, Int vertex) { return UInt(emit(Op::load_input, Type::i32, {vertex}, slot)); }
void store_output(uint32_t slot, Value value) { emit(Op::store_output, Type::none, {bit_cast<UInt>(value)}, slot); }

UInt load_input_at(uint32_t slot, const InterpolationPoint& point) {
  if (point.sample.has_value()) return UInt(emit(Op::load_input_at, Type::i32, {point.sample}, slot));
  if (!point.offset[0].has_value()) return UInt(emit(Op::load_input_at, Type::i32, {}, slot));
  return UInt(emit(Op::load_input_at, Type::i32, {point.offset[0], point.offset[1]}, slot));
}

UInt load_output(uint32_t slot, Int vertex) {
  return UInt(vertex.has_value() ? emit(Op::load_output, Type::i32, {vertex}, slot)
                                 : emit(Op::load_output, Type::i32, {}, slot));
}

UInt load_framebuffer(uint32_t slot) { return UInt(emit(Op::load_framebuffer, Type::i32, {}, slot)); }

UInt load_system_value(SystemValue which) {
  return UInt(emit(Op::load_system_value, Type::i32, {}, static_cast<uint64_t>(which)));
}

// Each word is an operation of its own, so that those which nothing uses are dropped. A kernel loads the rest together,
// which matters only where lanes may have different offsets.
Words load_uniforms(uint32_t buffer, Int byte_offset, uint32_t word_count) {
  const bool is_fixed = constant_bits(byte_offset).has_value();
  Words words;
  for (uint32_t word = 0; word < word_count; ++word) {
    UniformImmediate immediate{static_cast<uint16_t>(buffer)};
    if (!is_fixed) immediate = {immediate.buffer, static_cast<uint8_t>(word), static_cast<uint8_t>(word_count - 1)};
    words[word] =
        UInt(emit(Op::load_uniform, Type::i32, {is_fixed ? byte_offset + 4 * word : byte_offset}, immediate.bits()));
  }
  return words;
}

Words texture(const TextureRequest& request) {
  const TextureTarget target = request.target == TextureTarget::external ? TextureTarget::texture_2d : request.target;
  return emit_request(Op::texture, request,
                      TextureImmediate{request.sampler, 0, request.op, target, request.kind, request.shadow,
                                       request.is_scalar, request.gather_component});
}

Words image(const ImageRequest& request) {
  const bool writes = request.op == ImageOp::store || request.op == ImageOp::atomic;
  return emit_request(writes ? Op::write_image : Op::read_image, request,
                      ImageImmediate{request.image, 0, request.op, request.target, request.kind, request.atomic.op});
}

Words read_memory(Memory memory, Int byte_offset, uint32_t word_count) {
  const MemoryImmediate immediate{memory, static_cast<uint8_t>(word_count)};
  return words_of(emit(Op::read_memory, Type::none, {byte_offset}, immediate.bits()), word_count);
}

void write_memory(Memory memory, Int byte_offset, std::span<const UInt> words) {
  const MemoryImmediate immediate{memory, static_cast<uint8_t>(words.size())};
  std::array<Value, 5> operands{byte_offset};
  std::ranges::copy(words, operands.begin() + 1);
  emit_checked({.op = Op::write_memory, .immediate = immediate.bits()}, std::span(operands).first(1 + words.size()));
}

UInt memory_atomic(Memory memory, Int byte_offset, const Atomic& operation) {
  const UInt comparator = operation.comparator.has_value() ? operation.comparator : UInt(0);
  return UInt(emit(Op::memory_atomic, Type::i32, {byte_offset, operation.value, comparator},
                   MemoryImmediate{memory, 1, operation.op}.bits()));
}

UInt storage_size(uint32_t buffer) { return UInt(emit(Op::storage_size, Type::i32, {}, buffer)); }

void discard() { emit(Op::discard, Type::none, {}); }
Mask is_helper() { return Mask(emit(Op::is_helper, Type::mask, {})); }
void emit_vertex(uint32_t stream) { emit(Op::emit_vertex, Type::none, {}, stream); }
void end_primitive(uint32_t stream) { emit(Op::end_primitive, Type::none, {}, stream); }

Words with_constant(Int value, std::span<const uint32_t> candidates, FunctionRef<Words(uint32_t)> body) {
  if (const std::optional<uint64_t> bits = constant_bits(value)) {
    return std::ranges::find(candidates, *bits) != candidates.end() ? body(*bits) : Words{0, 0, 0, 0};
  }
  std::array<Variable<UInt>, 4> results;
  for (Variable<UInt>& result : results) result = Variable<UInt>(0);
  for (const uint32_t candidate : candidates) {
    if_then(value == candidate, [&] {
      const Words words = body(candidate);
      for (size_t index = 0; index < words.size(); ++index) {
        if (words[index].has_value()) results[index].set(words[index]);
      }
    });
  }
  return {results[0].get(), results[1].get(), results[2].get(), results[3].get()};
}

Words with_constant(Int value, uint32_t first, uint32_t count, FunctionRef<Words(uint32_t)> body) {
  std::vector<uint32_t> candidates(count);
  std::iota(candidates.begin(), candidates.end(), first);
  return with_constant(value, candidates, body);
}

UInt subgroup_invocation() { return UInt(item_index()) % subgroup_size; }

UInt ballot(Mask mask) {
  const UInt own = select(mask & active_lanes(), UInt(1) << subgroup_invocation(), 0);
  const UInt row = own | quad_swizzle(own, 1, 0, 3, 2);
  const UInt top_row = quad_broadcast(row, 0);
  return top_row | quad_broadcast(row, 2);
}

Mask vote_any(Mask mask) { return quad_any(mask & active_lanes()); }

Value read_invocation(Value value, UInt invocation) {
  Value result = quad_broadcast(value, 0);
  for (uint32_t lane = 1; lane < subgroup_size; ++lane) {
    const Value other = quad_broadcast(value, lane);
    result = select(invocation == lane, other, result);
  }
  return result;
}

Value read_first_invocation(Value value) { return read_invocation(value, UInt(trailing_zeros(ballot(true)))); }

Float add_fused(Float product, Float addend) {
  const std::optional<Factors> factors = factors_of(product);
  return factors ? fma(factors->first, factors->second, addend) : product + addend;
}

Float subtract_fused(Float minuend, Float product) {
  const std::optional<Factors> factors = factors_of(product);
  return factors ? fma(factors->first, -factors->second, minuend) : minuend - product;
}

}  // namespace tessera::ir
