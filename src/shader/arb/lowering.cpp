// The instruction set (ARB_vertex_program, 2.14.5, and ARB_fragment_program, 3.11.5). There is no control flow, so a
// register is simply the IR values that it holds now.

#include <algorithm>
#include <limits>
#include <span>

#include "base/check.h"
#include "ir/maths.h"
#include "ir/shader_ops.h"
#include "shader/arb/program.h"
#include "shader/builtins/common.h"
#include "shader/legacy/attributes.h"
#include "shader/link_log.h"

namespace tessera::shader::arb {
namespace {

using ir::Float;
using ir::Int;
using Kind = Port::Kind;

// Each read of an array with relative addressing costs as much as the array has kinds of binding in turn.
constexpr uint32_t max_operations = 2'000'000;

Vector4 splat(Float value) { return {value, value, value, value}; }

// Programs rely on pow(0, 0) being one.
Float power(Float base, Float exponent) { return select(exponent == 0, 1, ir::pow(base, exponent)); }

Vector4 lighting_coefficients(const Vector4& a) {
  constexpr float largest_exponent = 127.9961f;
  const Float specular = power(max(a[1], 0), clamp(a[3], -largest_exponent, largest_exponent));
  return {1, max(a[0], 0), select(a[0] > 0, specular, 0), 1};
}

Vector4 logarithm_parts(Float magnitude) {
  const ir::UInt bits = ir::bit_cast<ir::UInt>(magnitude);
  const Float exponent =
      select(magnitude == 0, -std::numeric_limits<float>::infinity(), to_float(Int(bits >> 23) - 127));
  return {exponent, ir::bit_cast<Float>((bits & 0x7fffff) | std::bit_cast<uint32_t>(1.0f)), ir::log2(magnitude), 1};
}

Float compute_component(Opcode opcode, Float a, Float b, Float c) {
  switch (opcode) {
    case Opcode::abs: return abs(a);
    case Opcode::add: return a + b;
    case Opcode::cmp: return select(a < 0, b, c);
    case Opcode::cos: return ir::cos(a);
    case Opcode::ex2: return ir::exp2(a);
    case Opcode::flr: return floor(a);
    case Opcode::frc: return Float(builtins::fract(a));
    case Opcode::lg2: return ir::log2(a);
    case Opcode::lrp: return Float(builtins::mix(c, b, a));
    case Opcode::mad: return fma(a, b, c);
    case Opcode::max: return max(a, b);
    case Opcode::min: return min(a, b);
    case Opcode::mul: return a * b;
    case Opcode::pow: return power(a, b);
    case Opcode::rcp: return 1 / a;
    case Opcode::rsq: return ir::inverse_sqrt(abs(a));
    case Opcode::sge: return ir::convert<Float>(a >= b);
    case Opcode::sin: return ir::sin(a);
    case Opcode::slt: return ir::convert<Float>(a < b);
    case Opcode::sub: return a - b;
    case Opcode::mov:
    case Opcode::swz: return a;
    default: unreachable();
  }
}

// A scalar operand has the same value in every component.
Vector4 compute(Opcode opcode, const Vector4& a, const Vector4& b, const Vector4& c) {
  switch (opcode) {
    case Opcode::dp3: return splat(dot(a, b, 3));
    case Opcode::dp4: return splat(dot(a, b));
    case Opcode::dph: return splat(dot(a, b, 3) + b[3]);
    case Opcode::dst: return {1, a[1] * b[1], a[2], b[3]};
    case Opcode::exp: return {ir::exp2(floor(a[0])), a[0] - floor(a[0]), ir::exp2(a[0]), 1};
    case Opcode::lit: return lighting_coefficients(a);
    case Opcode::log: return logarithm_parts(abs(a[0]));
    case Opcode::scs: return {ir::cos(a[0]), ir::sin(a[0]), 0, 1};
    case Opcode::xpd: return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 1};
    default: return make_vector([&](size_t i) { return compute_component(opcode, a[i], b[i], c[i]); });
  }
}

uint32_t location_of(Port attribute) {
  switch (attribute.kind) {
    case Kind::position: return legacy_attribute::position;
    case Kind::normal: return legacy_attribute::normal;
    case Kind::color: return legacy_attribute::color;
    case Kind::secondary_color: return legacy_attribute::secondary_color;
    case Kind::fog_coordinate: return legacy_attribute::fog_coordinate;
    case Kind::texture_coordinate: return legacy_attribute::texture_coordinate + attribute.index;
    default: return attribute.index;
  }
}

// Of a vertex program's result or a fragment program's attribute.
BuiltIn varying_of(Port port) {
  switch (port.kind) {
    case Kind::color: return BuiltIn::front_color;
    case Kind::secondary_color: return BuiltIn::front_secondary_color;
    case Kind::back_color: return BuiltIn::back_color;
    case Kind::back_secondary_color: return BuiltIn::back_secondary_color;
    case Kind::fog_coordinate: return BuiltIn::fog_coordinate;
    case Kind::texture_coordinate: return BuiltIn::texture_coordinate;
    case Kind::point_size: return BuiltIn::point_size;
    default: return BuiltIn::position;
  }
}

// Whether one indexed load can serve both.
bool continues(const Parameter& previous, const Parameter& next) {
  const auto* first = std::get_if<StateValue>(&previous);
  const auto* second = std::get_if<StateValue>(&next);
  if (!first || !second) return !first && !second;
  return second->kind == first->kind && second->variant == first->variant && second->index == first->index + 1;
}

class Lowering {
 public:
  Lowering(const Program& program, StageStorage& storage)
      : program_(program),
        storage_(storage),
        is_vertex_(program.stage == Stage::vertex),
        temporaries_(program.temporary_count, splat(0)),
        results_(program.results.size()),
        addresses_(program.address_register_count, 0) {}

  void run(const ir::Builder& builder, LinkLog& log) {
    for (const Instruction& instruction : program_.instructions) {
      if (builder.size() > max_operations)
        return log.error("the program needs more than {} operations", max_operations);
      execute(instruction);
    }
    if (program_.is_position_invariant) store_vector(storage_, BuiltIn::position, fixed_function_position(storage_));
    for (size_t index = 0; index < results_.size(); ++index) {
      if (!results_[index]) continue;
      const Port port = program_.results[index];
      is_vertex_ ? store_varying(port, *results_[index]) : store_fragment(port, *results_[index]);
    }
  }

 private:
  void execute(const Instruction& instruction) {
    std::array<Vector4, 3> operands;
    for (uint32_t index = 0; index < info(instruction.opcode).source_count; ++index) {
      operands[index] = read(instruction.sources[index]);
    }
    const auto& [a, b, c] = operands;
    if (instruction.opcode == Opcode::arl) {
      addresses_[instruction.destination.index] = to_int_in_range(floor(a[0]));
    } else if (instruction.opcode == Opcode::kil) {
      if_then((a[0] < 0) | (a[1] < 0) | (a[2] < 0) | (a[3] < 0), &ir::discard);
    } else {
      const bool is_lookup = info(instruction.opcode).form == OpcodeInfo::lookup;
      write(instruction, is_lookup ? look_up(instruction, a) : compute(instruction.opcode, a, b, c));
    }
  }

  Vector4 look_up(const Instruction& instruction, const Vector4& point) const {
    const Sampler& sampler = program_.samplers[instruction.sampler];
    const bool projects = instruction.opcode == Opcode::txp && sampler.dimension != Dimension::cube;
    return sample_unit(storage_, sampler.unit,
                       sampler_type(Scalar::float32, sampler.dimension, /*layered=*/false, sampler.shadow),
                       projects ? projected(point) : point, instruction.opcode == Opcode::txb ? point[3] : Float());
  }

  void write(const Instruction& instruction, const Vector4& value) {
    const Destination& destination = instruction.destination;
    const bool is_result = destination.file == RegisterFile::result;
    if (is_result && !results_[destination.index]) results_[destination.index] = {0, 0, 0, 1};
    Vector4& target = is_result ? *results_[destination.index] : temporaries_[destination.index];
    for (uint32_t i = 0; i < 4; ++i) {
      if ((destination.mask >> i & 1) != 0) target[i] = instruction.saturates ? clamp(value[i], 0, 1) : value[i];
    }
  }

  Vector4 read(const Source& source) const {
    const Vector4 whole = read_register(source);
    const Float choices[] = {whole[0], whole[1], whole[2], whole[3], 0, 1};
    return make_vector([&](uint32_t i) {
      return (source.negated >> i & 1) != 0 ? -choices[source.swizzle[i]] : choices[source.swizzle[i]];
    });
  }

  Vector4 read_register(const Source& source) const {
    if (source.file == RegisterFile::temporary) return temporaries_[source.index];
    if (source.file == RegisterFile::attribute) return read_attribute(program_.attributes[source.index]);
    if (source.relative) {
      return read_element(std::span(program_.parameters).subspan(source.index, source.relative->length),
                          addresses_[source.relative->address_register] + source.relative->offset);
    }
    const Parameter& parameter = program_.parameters[source.index];
    if (const auto* state = std::get_if<StateValue>(&parameter)) return load_state(storage_, *state);
    return make_vector([&](size_t i) { return Float(std::get<Constant>(parameter)[i]); });
  }

  Vector4 read_attribute(Port attribute) const {
    if (is_vertex_) {
      const Vector4 value = load_attribute(storage_, location_of(attribute));
      if (attribute.kind == Kind::normal) return {value[0], value[1], value[2], 1};
      return attribute.kind == Kind::fog_coordinate ? Vector4{value[0], 0, 0, 1} : value;
    }
    if (attribute.kind == Kind::fog_coordinate)
      return {Float(storage_.load_built_in(BuiltIn::fog_coordinate, 0)), 0, 0, 1};
    const BuiltIn built_in = attribute.kind == Kind::position ? BuiltIn::frag_coord : varying_of(attribute);
    return load_vector(storage_, built_in, attribute.index);
  }

  // An array may bind anything, so it is read run by run. An index out of range gives some element.
  Vector4 read_element(std::span<const Parameter> array, Int index) const {
    Vector4 element;
    for (uint32_t first = 0, end = 1; first < array.size(); first = end++) {
      while (end < array.size() && continues(array[end - 1], array[end])) ++end;
      const Vector4 candidate = read_from_run(array.subspan(first, end - first), index - first);
      element = first == 0 ? candidate
                           : make_vector([&](size_t i) { return select(index >= first, candidate[i], element[i]); });
    }
    return element;
  }

  Vector4 read_from_run(std::span<const Parameter> run, Int index) const {
    if (const auto* first = std::get_if<StateValue>(&run.front())) {
      return make_vector([&](uint32_t i) { return Float(storage_.load_indexed_state(*first, run.size(), index, i)); });
    }
    std::vector<Constant> constants;
    for (const Parameter& parameter : run) constants.push_back(std::get<Constant>(parameter));
    const ir::Pointer table = ir::constant_table(constants.data(), constants.size() * sizeof(Constant));
    const Int offset = Int(min(ir::UInt(index), run.size() - 1)) * sizeof(Constant);
    const ir::Words words = load_record(table, offset, 4, ir::Access::invariant);
    return make_vector([&](size_t i) { return ir::bit_cast<Float>(words[i]); });
  }

  void store_varying(Port result, const Vector4& value) const {
    if (result.kind == Kind::fog_coordinate || result.kind == Kind::point_size) {
      return storage_.store_built_in(varying_of(result), 0, value[0]);
    }
    store_vector(storage_, varying_of(result), value, result.index);
  }

  void store_fragment(Port result, Vector4 value) const {
    if (result.kind == Kind::depth) return storage_.store_built_in(BuiltIn::frag_depth, 0, value[2]);
    if (program_.fog != FogMode::none) {
      value = apply_fog(storage_, program_.fog, make_vector([&](size_t i) { return clamp(value[i], 0, 1); }));
    }
    store_vector(storage_, program_.has_draw_buffers ? BuiltIn::frag_data : BuiltIn::frag_color, value, result.index);
  }

  const Program& program_;
  StageStorage& storage_;
  const bool is_vertex_;
  std::vector<Vector4> temporaries_;
  std::vector<std::optional<Vector4>> results_;  // Those that have been written.
  std::vector<Int> addresses_;
};

}  // namespace

ProgramModule::ProgramModule(Program parsed) : LegacyStage(parsed.stage), program(std::move(parsed)) {
  layout.origin_upper_left = program.origin_upper_left;
  layout.pixel_center_integer = program.pixel_center_integer;
  const auto has_result = [&](Kind kind) { return std::ranges::count(program.results, kind, &Port::kind) != 0; };
  if (stage == Stage::vertex) declare_output(BuiltIn::position);
  if (has_result(Kind::point_size)) declare_output(BuiltIn::point_size);
  if (stage == Stage::fragment && has_result(Kind::color) && !program.has_draw_buffers)
    declare_output(BuiltIn::frag_color);
}

void ProgramModule::lower(ir::Builder& builder, StageStorage& storage, LinkLog& log) const {
  Lowering(program, storage).run(builder, log);
}

}  // namespace tessera::shader::arb
