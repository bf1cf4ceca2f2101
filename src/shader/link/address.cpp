#include "shader/link/address.h"

#include <algorithm>

#include "ir/shader_ops.h"
#include "shader/type_parts.h"
#include "shader/variables/indices.h"
#include "shader/variables/values.h"

namespace tessera::shader {
namespace {

constexpr MemoryLayout sampler_layout = {Packing::samplers};
constexpr MemoryLayout image_layout = {Packing::images};

// Far enough that any buffer ends before it, and near enough that no offset wraps back into one.
constexpr uint32_t beyond_any_buffer = 1U << 30;

}  // namespace

uint32_t MemberOffsets::find(const MemoryLayout& layout, const Type& record, uint32_t member) {
  std::vector<uint32_t>& offsets = offsets_[{record.members().data(), layout.packing, layout.row_major}];
  if (offsets.empty()) offsets = layout.member_offsets(record);
  return offsets[member];
}

Address Address::part(const AccessStep& step) const {
  Address part = *this;
  part.type = part_type(type, step.index);
  const bool may_hold_opaques = layout.packing == Packing::tight && storage == Storage::uniform;
  if (type.is_record()) {
    part.layout = layout.of_member(type.members()[step.index]);
    part.offset += member_offsets->find(layout, type, step.index);
    if (!may_hold_opaques) return part;
    part.opaque += member_offsets->find(sampler_layout, type, step.index);
    part.image += member_offsets->find(image_layout, type, step.index);
    return part;
  }
  ir::Int index = bounded_index(type, step);
  if (type.is_matrix()) {
    part.offset += index * (layout.row_major ? layout.component_size(type) : layout.matrix_stride(type));
    part.row_stride = layout.row_major ? layout.matrix_stride(type) : 0;
    return part;
  }
  if (!type.is_array()) {
    part.offset += index * (row_stride != 0 ? row_stride : layout.component_size(type));
    return part;
  }
  if (type.without_arrays().is_block() && storage != Storage::shared) {
    part.buffer += index * part.type.element_count();
  } else if (type.without_arrays().is_atomic_counter()) {
    part.opaque += index * (part.type.element_count() * word_size);
  } else if (const uint32_t stride = layout.array_stride(type)) {
    if (type.is_unsized_array()) index = ir::Int(min(ir::UInt(index), beyond_any_buffer / stride));
    part.offset += index * stride;
  }
  if (!may_hold_opaques) return part;
  if (const uint32_t samplers = sampler_layout.array_stride(type)) part.opaque += index * samplers;
  if (const uint32_t images = image_layout.array_stride(type)) part.image += index * images;
  return part;
}

bool Address::is_one_access() const {
  return type.is_scalar() || type.is_subroutine() || (type.is_vector() && row_stride == 0 && word_count(type) <= 4);
}

ir::Words Address::in_memory(FunctionRef<ir::Words(uint16_t slot)> access) const {
  if (storage == Storage::shared) return access(ir::Memory::shared);
  return with_constant(buffer, first_buffer, buffer_count, [&](uint32_t slot) { return access(slot); });
}

ir::Words Address::read_words() const {
  return in_memory([&](uint16_t slot) {
    if (storage != Storage::uniform) return read_memory(ir::Memory{slot}, offset, word_count(type));
    return load_uniforms(slot, offset, word_count(type));
  });
}

void Address::load(std::vector<ir::Value>& components) const {
  if (type.is_opaque()) return components.push_back(type.is_image() ? image : opaque);
  if (!is_one_access()) {
    for (uint32_t i = 0; i < part_count(type); ++i) part({i}).load(components);
    return;
  }
  const ir::Words words = read_words();
  if (type.is_subroutine()) return components.push_back(words[0]);
  for (size_t i = 0; i < type.rows; ++i) {
    components.push_back(type.is_wide() ? from_words(type.scalar, words[2 * i], words[2 * i + 1])
                                        : from_words(type.scalar, words[i]));
  }
}

void Address::store(std::span<const ir::Value> components) const {
  if (!is_one_access()) {
    for (uint32_t i = 0; i < part_count(type); ++i) {
      const Address piece = part({i});
      piece.store(components.first(piece.type.component_count()));
      components = components.subspan(piece.type.component_count());
    }
    return;
  }
  ir::Words words;
  for (uint32_t i = 0; i < word_count(type); ++i) {
    words[i] = type.is_wide() ? to_word(components[i / 2], i % 2 == 1) : to_word(components[i]);
  }
  in_memory([&](uint16_t slot) {
    write_memory(ir::Memory{slot}, offset, std::span(words).first(word_count(type)));
    return ir::Words{};
  });
}

ir::Value Address::atomic(const ir::Atomic& operation) const {
  const ir::Words old =
      in_memory([&](uint16_t slot) { return ir::Words{memory_atomic(ir::Memory{slot}, offset, operation)}; });
  return from_words(type.scalar, old[0]);
}

ir::Int Address::runtime_length() const {
  const ir::Int size = ir::Int(in_memory([](uint16_t slot) { return ir::Words{ir::storage_size(slot)}; })[0]);
  return max(size - offset, 0) / std::max(layout.array_stride(type), 1U);
}

}  // namespace tessera::shader
