#include "ir/shader_ops.h"

#include <algorithm>

#include "ir/emitter.h"
#include "ir/passes.h"
#include "ir/texture_encoding.h"

namespace tessera::ir {
namespace {

using Factors = std::pair<Float, Float>;

std::optional<Factors> factors_of(Float product) {
  const Function& function = current_emitter().function();
  if (function[product.id()].op != Op::fmul) return std::nullopt;
  const std::span<const ValueId> factors = function.operands(product.id());
  return Factors{Float(Value::from_id(factors[0])), Float(Value::from_id(factors[1]))};
}

void sort_and_merge(std::vector<uint32_t>& numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

void note_copied_depth(const Function& shader, ShaderSummary& summary) {
  constexpr auto depth = static_cast<uint32_t>(SystemValue::frag_coord_z);
  const auto is_depth = [&](ValueId id) {
    return shader[id].op == Op::load_system_value && shader[id].immediate == depth;
  };
  bool has_other_use = false;
  for (ValueId id = 0; id < shader.size(); ++id) {
    if (std::ranges::none_of(shader.operands(id), is_depth)) continue;
    const bool is_copy = shader[id].op == Op::store_output && shader[id].immediate == fragment_slot::depth;
    (is_copy ? summary.copies_depth : has_other_use) = true;
  }
  if (!has_other_use) summary.system_values &= ~(1U << depth);
}

void renumber(Function& shader, Op op, std::span<const uint32_t> new_slots, Op when_dropped) {
  for (Instruction& instruction : shader.instructions) {
    if (instruction.op != op || instruction.immediate >= new_slots.size()) continue;
    instruction.immediate = new_slots[instruction.immediate];
    if (instruction.immediate == dropped_slot) instruction = {.op = when_dropped, .type = instruction.type};
  }
}

}  // namespace

UInt load_input(uint32_t slot) { return UInt(emit(Op::load_input, Type::i32, {}, slot)); }
UInt load_input(uint32_t slot, Int vertex) { return UInt(emit(Op::load_input, Type::i32, {vertex}, slot)); }
void store_output(uint32_t slot, Value value) { emit(Op::store_output, Type::none, {bit_cast<UInt>(value)}, slot); }

UInt load_system_value(SystemValue which) {
  return UInt(emit(Op::load_system_value, Type::i32, {}, static_cast<uint64_t>(which)));
}

UInt load_uniform(uint32_t buffer, Int byte_offset) {
  return UInt(emit(Op::load_uniform, Type::i32, {byte_offset}, buffer));
}

Words texture(const TextureRequest& request) {
  TextureImmediate immediate{
      request.sampler,         0, request.op, request.target, request.kind, request.shadow, request.is_scalar,
      request.gather_component};
  std::array<Value, max_operands> operands;
  size_t count = 0;
  for_each_value(request, [&](Value value, uint32_t bit) {
    if (!value.has_value()) return;
    immediate.present |= bit;
    operands[count++] = value;
  });
  const Instruction instruction{.op = Op::texture, .immediate = std::bit_cast<uint64_t>(immediate)};
  return words_of(emit_checked(instruction, {operands.data(), count}), 4);
}

void discard() { emit(Op::discard, Type::none, {}); }
void emit_vertex() { emit(Op::emit_vertex, Type::none, {}); }
void end_primitive() { emit(Op::end_primitive, Type::none, {}); }

Float add_fused(Float product, Float addend) {
  const std::optional<Factors> factors = factors_of(product);
  return factors ? fma(factors->first, factors->second, addend) : product + addend;
}

Float subtract_fused(Float minuend, Float product) {
  const std::optional<Factors> factors = factors_of(product);
  return factors ? fma(factors->first, -factors->second, minuend) : minuend - product;
}

UInt with_any_nan(UInt word) { return UInt(bits_of_number(bit_cast<Float>(word))); }

ShaderSummary summarise(const Function& shader) {
  ShaderSummary summary;
  summary.operation_count = shader.size();
  for (const Instruction& instruction : shader.instructions) {
    summary.uses_quads |= reads_quad(instruction);
    switch (instruction.op) {
      case Op::load_input: summary.inputs.push_back(instruction.immediate); break;
      case Op::store_output: summary.outputs.push_back(instruction.immediate); break;
      case Op::load_uniform: summary.uniform_buffers |= uint64_t{1} << instruction.immediate; break;
      case Op::load_system_value: summary.system_values |= 1U << instruction.immediate; break;
      case Op::discard: summary.discards = true; break;
      case Op::begin_loop: summary.has_loops = true; break;
      case Op::texture: summary.samplers.push_back(TextureImmediate::from_bits(instruction.immediate).sampler); break;
      default: break;
    }
  }
  if (summary.reads(SystemValue::frag_coord_z)) note_copied_depth(shader, summary);
  sort_and_merge(summary.inputs);
  sort_and_merge(summary.outputs);
  sort_and_merge(summary.samplers);
  return summary;
}

void renumber_inputs(Function& shader, std::span<const uint32_t> new_slots) {
  renumber(shader, Op::load_input, new_slots, Op::constant);
}

void renumber_outputs(Function& shader, std::span<const uint32_t> new_slots) {
  renumber(shader, Op::store_output, new_slots, Op::nop);
}

}  // namespace tessera::ir
