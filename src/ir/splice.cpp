#include <algorithm>
#include <unordered_map>

#include "ir/emitter.h"
#include "ir/passes.h"
#include "ir/shader_ops.h"
#include "ir/texture_encoding.h"

namespace tessera::ir {
namespace {

// The first instruction that a discarded lane may run, or no_value.
ValueId find_first_after_discard(const Function& shader) {
  std::vector<ValueId> open;
  for (ValueId id = 0; id < shader.size(); ++id) {
    const Op op = shader[id].op;
    if (begins_construct(op)) open.push_back(id);
    if (op == Op::end) open.pop_back();
    if (op != Op::discard) continue;
    for (const ValueId begin : open) {
      if (shader[begin].op == Op::begin_loop) return begin;
    }
    return id;
  }
  return no_value;
}

// The values that other lanes of a quad may read, or that those are computed from. Whatever a loop carries
// is taken to be one.
std::vector<bool> find_feeding_quads(const Function& shader) {
  std::vector<bool> feeds(shader.size());
  for (ValueId id = shader.size(); id-- > 0;) {
    const Op op = shader[id].op;
    const bool is_stored_for_quads =
        op == Op::carry || ((op == Op::write || op == Op::write_element) && feeds[shader.operand(id, 0)]);
    if (!feeds[id] && !is_stored_for_quads && !reads_quad(shader[id])) continue;
    for (const ValueId operand : shader.operands(id)) feeds[operand] = true;
  }
  return feeds;
}

class Splicer {
 public:
  Splicer(const Function& shader, ShaderEnvironment& environment)
      : shader_(shader),
        environment_(environment),
        emitter_(current_emitter()),
        values_(shader.size(), no_value),
        data_offset_(emitter_.add_data(shader.data)),
        first_after_discard_(find_first_after_discard(shader)),
        feeds_quads_(find_feeding_quads(shader)),
        needs_helpers_(std::ranges::any_of(shader.instructions, reads_quad)),
        alive_(true) {}

  Mask run() {
    for (ValueId id = 0; id < shader_.size(); ++id) {
      values_[id] = translate(id).id();
      depth_ += begins_construct(shader_[id].op) - (shader_[id].op == Op::end);
    }
    return first_after_discard_ == no_value ? Mask(true) : alive_.get();
  }

 private:
  Value operand(ValueId id, uint32_t index) const { return Value::from_id(values_[shader_.operand(id, index)]); }

  Value translate(ValueId id) {
    const Instruction& instruction = shader_[id];
    switch (instruction.op) {
      case Op::load_input: {
        const Int vertex = instruction.operand_count > 0 ? Int(operand(id, 0)) : Int();
        return bit_cast<UInt>(environment_.load_input(instruction.immediate, vertex));
      }
      case Op::load_system_value:
        return bit_cast<UInt>(environment_.load_system_value(static_cast<SystemValue>(instruction.immediate)));
      case Op::load_uniform:
        return bit_cast<UInt>(environment_.load_uniform(instruction.immediate, Int(operand(id, 0))));
      case Op::store_output: environment_.store_output(instruction.immediate, UInt(operand(id, 0))); return {};
      case Op::texture: texels_[id] = look_up(id); return {};
      case Op::discard: alive_.set(false); return {};
      case Op::emit_vertex: environment_.emit_vertex(); return {};
      case Op::end_primitive: environment_.end_primitive(); return {};
      case Op::data: return emit(Op::data, Type::pointer, {}, instruction.immediate + data_offset_);
      case Op::begin_loop: return begin_guarded_loop(id);
      case Op::result:
        if (const auto found = texels_.find(shader_.operand(id, 0)); found != texels_.end()) {
          return bit_cast<UInt>(found->second[instruction.immediate]);
        }
        [[fallthrough]];
      default: return Value::from_id(emitter_.emit(instruction, renamed(shader_.operands(id), values_)));
    }
  }

  Value begin_guarded_loop(ValueId id) {
    const Label loop = begin_loop();
    leave(loop, environment_.is_abandoned());
    if (id >= first_after_discard_) {
      // A discarded lane stays for as long as a living neighbour in the loop may want its derivatives.
      const Mask alive = alive_.get();
      leave(loop, needs_helpers_ ? !quad_any(alive & active_lanes()) : !alive);
    }
    return loop.begin;
  }

  // Inside a branch, a later derivative may read this lookup's result in inactive lanes. That must not depend on which
  // fast paths the other quads of the batch allowed.
  Words look_up(ValueId id) {
    emitter_.set_counts_whole_quads(feeds_quads_[id] && depth_ > 0);
    const Words texel = environment_.texture(request_of(id));
    emitter_.set_counts_whole_quads(false);
    return texel;
  }

  TextureRequest request_of(ValueId id) const {
    const TextureImmediate immediate = TextureImmediate::from_bits(shader_[id].immediate);
    TextureRequest request{.op = immediate.op,
                           .target = immediate.target,
                           .kind = immediate.kind,
                           .shadow = immediate.shadow != 0,
                           .is_scalar = immediate.is_scalar != 0,
                           .gather_component = immediate.gather_component,
                           .sampler = immediate.sampler};
    uint32_t index = 0;
    for_each_value(request, [&](Value& value, uint32_t bit) {
      if ((immediate.present & bit) != 0) value = operand(id, index++);
    });
    return request;
  }

  const Function& shader_;
  ShaderEnvironment& environment_;
  Emitter& emitter_;
  std::vector<ValueId> values_;
  std::unordered_map<ValueId, Words> texels_;
  const uint32_t data_offset_;
  const ValueId first_after_discard_;
  const std::vector<bool> feeds_quads_;
  const bool needs_helpers_;
  const Variable<Mask> alive_;
  int32_t depth_ = 0;
};

}  // namespace

Value ShaderEnvironment::load_input(uint32_t, Int) { return UInt(0); }
void ShaderEnvironment::store_output(uint32_t, UInt) {}
Value ShaderEnvironment::load_system_value(SystemValue) { return UInt(0); }
Value ShaderEnvironment::load_uniform(uint32_t, Int) { return UInt(0); }
Words ShaderEnvironment::texture(const TextureRequest&) { return {0, 0, 0, 0}; }
void ShaderEnvironment::emit_vertex() {}
void ShaderEnvironment::end_primitive() {}
Mask ShaderEnvironment::is_abandoned() { return false; }

Mask splice(const Function& shader, ShaderEnvironment& environment) { return Splicer(shader, environment).run(); }

}  // namespace tessera::ir
