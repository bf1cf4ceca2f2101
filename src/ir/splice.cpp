#include "ir/splice.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ir/emitter.h"
#include "ir/passes.h"
#include "ir/shader_encoding.h"

namespace tessera::ir {
namespace {

// Whether other invocations, or the program, may see what the instruction does.
bool writes_memory(const Instruction& instruction) {
  return instruction.op == Op::write_image || instruction.op == Op::write_memory || instruction.op == Op::memory_atomic;
}

bool tells_helpers_apart(const Instruction& instruction) {
  return writes_memory(instruction) || instruction.op == Op::is_helper;
}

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

bool needs_quad(const Instruction& instruction, const ShaderEnvironment& environment) {
  return reads_quad(instruction, [&](uint32_t sampler) { return environment.minds_level_of_detail(sampler); });
}

// One past the last instruction that matches, or zero.
template <class Matches>
ValueId end_of_matches(const Function& shader, Matches matches) {
  return shader.instructions.rend() - std::find_if(shader.instructions.rbegin(), shader.instructions.rend(), matches);
}

// The values that other lanes of a quad may read, or that those are computed from. In a shader that reads any,
// whatever a loop carries is taken to be one.
std::vector<bool> find_feeding_quads(const Function& shader, const ShaderEnvironment& environment) {
  const auto needs = [&](const Instruction& instruction) { return needs_quad(instruction, environment); };
  std::vector<bool> feeds(shader.size());
  if (std::ranges::none_of(shader.instructions, needs)) return feeds;
  for (ValueId id = shader.size(); id-- > 0;) {
    const Op op = shader[id].op;
    const bool is_stored_for_quads =
        op == Op::carry || ((op == Op::write || op == Op::write_element) && feeds[shader.operand(id, 0)]);
    if (!feeds[id] && !is_stored_for_quads && !needs(shader[id])) continue;
    for (const ValueId operand : shader.operands(id)) feeds[operand] = true;
  }
  return feeds;
}

// Whether so much work follows, before the next discard, that a branch to skip it pays.
bool has_costly_work_after(const Function& shader, ValueId last_done) {
  constexpr uint32_t least_cost = 80;
  uint32_t cost = 0;
  for (ValueId id = last_done + 1; id < shader.size() && shader[id].op != Op::discard && cost < least_cost; ++id) {
    cost += info(shader[id].op).cost;
  }
  return cost >= least_cost;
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
        feeds_quads_(find_feeding_quads(shader, environment)),
        end_of_quad_reads_(
            end_of_matches(shader, [&](const Instruction& each) { return needs_quad(each, environment); })),
        end_of_discards_(end_of_matches(shader, [](const Instruction& each) { return each.op == Op::discard; })),
        was_helper_(std::ranges::any_of(shader.instructions, tells_helpers_apart) ? environment.starts_as_helper()
                                                                                  : Mask(false)),
        alive_(true) {}

  Mask run() {
    bool has_new_discards = false;
    for (ValueId id = 0; id < shader_.size(); ++id) {
      if (begins_construct(shader_[id].op)) open_.push_back(id);
      values_[id] = translate(id).id();
      if (shader_[id].op == Op::end) close_construct();
      has_new_discards |= shader_[id].op == Op::discard;
      if (open_.empty() && std::exchange(has_new_discards, false) && has_costly_work_after(shader_, id)) {
        environment_.note_survivors(alive_.get());
      }
    }
    return first_after_discard_ == no_value ? Mask(true) : alive_.get();
  }

 private:
  Value operand(ValueId id, uint32_t index) const { return Value::from_id(values_[shader_.operand(id, index)]); }

  Int vertex_of(ValueId id) const { return shader_[id].operand_count > 0 ? Int(operand(id, 0)) : Int(); }

  bool may_have_helpers(ValueId id) const { return id >= first_after_discard_ || constant_bits(was_helper_) != 0; }
  Mask helpers(ValueId id) const { return id >= first_after_discard_ ? was_helper_ | !alive_.get() : was_helper_; }

  Value translate(ValueId id) {
    const Instruction& instruction = shader_[id];
    switch (instruction.op) {
      case Op::load_input: return bit_cast<UInt>(environment_.load_input(instruction.immediate, vertex_of(id)));
      case Op::load_output: return bit_cast<UInt>(environment_.load_output(instruction.immediate, vertex_of(id)));
      case Op::load_input_at: return bit_cast<UInt>(environment_.load_input_at(instruction.immediate, point_of(id)));
      case Op::load_framebuffer: return bit_cast<UInt>(environment_.load_framebuffer(instruction.immediate));
      case Op::storage_size: return bit_cast<UInt>(environment_.storage_size(instruction.immediate));
      case Op::read_image:
      case Op::read_memory: tuples_[id] = access_memory(id); return {};
      case Op::write_image: tuples_[id] = access_without_helpers(id); return {};
      case Op::write_memory:
      case Op::memory_atomic: return access_without_helpers(id)[0];
      case Op::is_helper: return helpers(id);
      case Op::load_system_value:
        return bit_cast<UInt>(environment_.load_system_value(static_cast<SystemValue>(instruction.immediate)));
      case Op::load_uniform: return load_uniform(id);
      case Op::store_output: environment_.store_output(instruction.immediate, UInt(operand(id, 0))); return {};
      case Op::texture: tuples_[id] = look_up(id); return {};
      case Op::discard: alive_.set(false); return {};
      case Op::emit_vertex: environment_.emit_vertex(instruction.immediate); return {};
      case Op::end_primitive: environment_.end_primitive(instruction.immediate); return {};
      case Op::data: return emit(Op::data, Type::pointer, {}, instruction.immediate + data_offset_);
      case Op::begin_loop: return begin_guarded_loop(id);
      case Op::result:
        if (const auto found = tuples_.find(shader_.operand(id, 0)); found != tuples_.end()) {
          return bit_cast<UInt>(found->second[instruction.immediate]);
        }
        [[fallthrough]];
      default: return Value::from_id(emitter_.emit(instruction, renamed(shader_.operands(id), values_)));
    }
  }

  Value load_uniform(ValueId id) {
    const auto [buffer, word, last_word] = UniformImmediate::from_bits(shader_[id].immediate);
    return environment_.load_uniforms(buffer, Int(operand(id, 0)), last_word + 1)[word];
  }

  // Whether a derivative may be taken in or after the innermost loop that is open.
  bool needs_helpers() const {
    const auto is_loop = [&](ValueId begin) { return shader_[begin].op == Op::begin_loop; };
    return end_of_quad_reads_ > *std::ranges::find_if(open_, is_loop);
  }

  // Helpers that are of no more use stay outside, which spares each turn a test, and may leave the loop uniform.
  bool shuts_out_helpers(ValueId loop) const {
    return may_have_helpers(loop) && !needs_helpers() && end_of_discards_ <= loop;
  }

  Value begin_guarded_loop(ValueId id) {
    if (shuts_out_helpers(id)) begin_if(!helpers(id));
    const Label loop = begin_loop();
    leave(loop, environment_.is_abandoned());
    if (may_have_helpers(id) && !shuts_out_helpers(id)) {
      // A helper stays for as long as a living neighbour in the loop may want its derivatives.
      const Mask alive = !helpers(id);
      leave(loop, needs_helpers() ? !quad_any(alive & active_lanes()) : !alive);
    }
    return loop.begin;
  }

  void close_construct() {
    if (shader_[open_.back()].op == Op::begin_loop && shuts_out_helpers(open_.back())) end_if();
    open_.pop_back();
  }

  // Inside a branch, a later derivative may read this lookup's result in inactive lanes. That must not depend on which
  // fast paths the other quads of the batch allowed.
  Words look_up(ValueId id) {
    emitter_.set_counts_whole_quads(feeds_quads_[id] && !open_.empty());
    const Words texel = environment_.texture(request_of(id));
    emitter_.set_counts_whole_quads(false);
    return texel;
  }

  InterpolationPoint point_of(ValueId id) const {
    if (shader_[id].operand_count == 2) return {.offset = {Float(operand(id, 0)), Float(operand(id, 1))}};
    return {.sample = vertex_of(id)};
  }

  Words access_without_helpers(ValueId id) {
    if (!may_have_helpers(id)) return access_memory(id);
    const Variable<UInt> result(0);
    if_then(!helpers(id), [&] { result.set(bit_cast<UInt>(access_memory(id)[0])); });
    return {result.get(), 0, 0, 0};
  }

  Words access_memory(ValueId id) {
    const Op op = shader_[id].op;
    if (op == Op::read_image || op == Op::write_image) {
      const ImageRequest request = image_request_of(id);
      const Words words = environment_.image(request);
      return request.op == ImageOp::store ? Words{0, 0, 0, 0} : words;
    }
    const auto [memory, word_count, atomic_op] = MemoryImmediate::from_bits(shader_[id].immediate);
    const Int offset(operand(id, 0));
    if (op == Op::read_memory) return environment_.read_memory(memory, offset, word_count);
    if (op == Op::memory_atomic) {
      const Atomic operation{atomic_op, UInt(operand(id, 1)), UInt(operand(id, 2))};
      return {bit_cast<UInt>(environment_.memory_atomic(memory, offset, operation))};
    }
    Words words;
    for (uint32_t index = 0; index < word_count; ++index) words[index] = UInt(operand(id, 1 + index));
    environment_.write_memory(memory, offset, std::span(words).first(word_count));
    return {0};
  }

  template <class Request>
  Request with_operands(ValueId id, uint32_t present, Request request) const {
    uint32_t index = 0;
    for_each_value(request, [&](Value& value, uint32_t bit) {
      if ((present & bit) != 0) value = operand(id, index++);
    });
    return request;
  }

  ImageRequest image_request_of(ValueId id) const {
    const ImageImmediate immediate = ImageImmediate::from_bits(shader_[id].immediate);
    return with_operands(id, immediate.present,
                         ImageRequest{.op = immediate.op,
                                      .target = immediate.target,
                                      .kind = immediate.kind,
                                      .image = immediate.image,
                                      .atomic = {.op = immediate.atomic}});
  }

  TextureRequest request_of(ValueId id) const {
    const TextureImmediate immediate = TextureImmediate::from_bits(shader_[id].immediate);
    const TextureRequest request{.op = immediate.op,
                                 .target = immediate.target,
                                 .kind = immediate.kind,
                                 .shadow = immediate.shadow != 0,
                                 .is_scalar = immediate.is_scalar != 0,
                                 .gather_component = immediate.gather_component,
                                 .sampler = immediate.sampler};
    return with_operands(id, immediate.present, request);
  }

  const Function& shader_;
  ShaderEnvironment& environment_;
  Emitter& emitter_;
  std::vector<ValueId> values_;
  std::unordered_map<ValueId, Words> tuples_;
  const uint32_t data_offset_;
  const ValueId first_after_discard_;
  const std::vector<bool> feeds_quads_;
  const ValueId end_of_quad_reads_;
  const ValueId end_of_discards_;
  const Mask was_helper_;  // Only for shaders that could tell.
  const Variable<Mask> alive_;
  std::vector<ValueId> open_;  // The constructs around the current instruction.
};

}  // namespace

Value ShaderEnvironment::load_input(uint32_t, Int) { return UInt(0); }
void ShaderEnvironment::store_output(uint32_t, UInt) {}
Value ShaderEnvironment::load_system_value(SystemValue) { return UInt(0); }
Words ShaderEnvironment::load_uniforms(uint32_t, Int, uint32_t) { return {0, 0, 0, 0}; }
Words ShaderEnvironment::texture(const TextureRequest&) { return {0, 0, 0, 0}; }
bool ShaderEnvironment::minds_level_of_detail(uint32_t) const { return true; }
Value ShaderEnvironment::load_input_at(uint32_t slot, const InterpolationPoint&) { return load_input(slot, {}); }
Value ShaderEnvironment::load_output(uint32_t, Int) { return UInt(0); }
Value ShaderEnvironment::load_framebuffer(uint32_t) { return UInt(0); }
Words ShaderEnvironment::image(const ImageRequest&) { return {0, 0, 0, 0}; }
Words ShaderEnvironment::read_memory(Memory, Int, uint32_t) { return {0, 0, 0, 0}; }
void ShaderEnvironment::write_memory(Memory, Int, std::span<const UInt>) {}
Value ShaderEnvironment::memory_atomic(Memory, Int, const Atomic&) { return UInt(0); }
Value ShaderEnvironment::storage_size(uint32_t) { return UInt(0); }
Mask ShaderEnvironment::starts_as_helper() { return false; }
void ShaderEnvironment::note_survivors(Mask) {}
void ShaderEnvironment::emit_vertex(uint32_t) {}
void ShaderEnvironment::end_primitive(uint32_t) {}
Mask ShaderEnvironment::is_abandoned() { return false; }

Mask splice(const Function& shader, ShaderEnvironment& environment) { return Splicer(shader, environment).run(); }

UInt with_any_nan(UInt word) { return UInt(bits_of_number(bit_cast<Float>(word))); }

}  // namespace tessera::ir
