#include "shader/uniform_access.h"

#include <algorithm>

#include "ir/shader_ops.h"

namespace tessera::shader {
namespace {

constexpr MemoryLayout sampler_layout = {Packing::samplers};

}  // namespace

uint32_t part_count(const Type& type) {
  if (type.is_array()) return type.length();
  if (type.is_record()) return static_cast<uint32_t>(type.members().size());
  return type.is_matrix() ? type.columns : type.rows;
}

std::optional<uint32_t> constant_index(const Type& type, const AccessStep& step) {
  const std::optional<uint64_t> index = step.dynamic_index ? constant_bits(*step.dynamic_index) : step.index;
  if (!index) return std::nullopt;
  return static_cast<uint32_t>(std::min<uint64_t>(*index, part_count(type) - 1));
}

ir::Int bounded_index(const Type& type, const AccessStep& step) {
  if (const std::optional<uint32_t> index = constant_index(type, step)) return *index;
  return ir::Int(min(ir::UInt(*step.dynamic_index), part_count(type) - 1));
}

ir::Value from_word(Scalar scalar, ir::UInt word) {
  if (scalar == Scalar::boolean) return word != 0;
  if (scalar == Scalar::float32) return ir::bit_cast<ir::Float>(word);
  return word;
}

UniformAddress UniformAddress::part(const AccessStep& step) const {
  UniformAddress part = *this;
  if (type.is_record()) {
    const Member& member = type.members()[step.index];
    part.type = member.type;
    part.layout = layout.of_member(member);
    part.offset += layout.member_offset(type, step.index);
    part.sampler += sampler_layout.member_offset(type, step.index);
    return part;
  }
  const ir::Int index = bounded_index(type, step);
  if (type.is_array()) {
    part.type = type.element();
    if (part.type.is_block()) {
      // Each block of an array is a buffer, and GLSL 3.30 chooses among them only with constants.
      part.buffer += constant_index(type, step).value_or(0);
      return part;
    }
    part.offset += index * layout.array_stride(type);
    if (const uint32_t samplers = sampler_layout.array_stride(type)) part.sampler += index * samplers;
  } else if (type.is_matrix()) {
    part.type = vector_type(type.scalar, type.rows);
    part.offset += index * (layout.row_major ? layout.component_size(type) : layout.matrix_stride(type));
    part.row_stride = layout.row_major ? layout.matrix_stride(type) : 0;
  } else {
    part.type = scalar_type(type.scalar);
    part.offset += index * (row_stride != 0 ? row_stride : layout.component_size(type));
  }
  return part;
}

void UniformAddress::load(std::vector<ir::Value>& components) const {
  if (type.is_sampler()) return components.push_back(sampler);
  if (type.is_scalar()) return components.push_back(from_word(type.scalar, load_uniform(buffer, offset)));
  for (uint32_t i = 0; i < part_count(type); ++i) part({i}).load(components);
}

}  // namespace tessera::shader
