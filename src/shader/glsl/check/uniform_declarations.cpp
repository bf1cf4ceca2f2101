// Uniforms outside blocks (GLSL 4.60, 4.4.3 and 4.4.6).
#include <algorithm>

#include "shader/glsl/check/declarations.h"
#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

constexpr uint32_t counter_size = 4;

// GLSL ES can read and write one image only in these formats.
bool is_single_word(ImageFormat format) {
  return format == ImageFormat::r32f || format == ImageFormat::r32i || format == ImageFormat::r32ui;
}

}  // namespace

void check_binding(const Variable& variable, uint32_t limit) {
  const std::optional<uint32_t>& first = variable.qualifiers.binding;
  if (first && uint64_t{*first} + std::max(variable.type.element_count(), 1U) > limit) {
    fail(variable.location, "the bindings of '{}' must be below {}", variable.linked_name(), limit);
  }
}

void Declarations::qualify_uniform(Variable& variable, const WrittenQualifiers& qualifiers) {
  const Type& type = variable.type.without_arrays();
  const std::string subject = "a uniform " + type_name(type);
  qualifiers.allow_only({layout, subroutine, storage, precision, memory}, subject);
  if (!type.is_image()) qualifiers.forbid(memory, subject);
  if (!type.is_subroutine() || !qualifiers.subroutine_types.empty()) qualifiers.forbid(subroutine, subject);
  variable.qualifiers.binding = qualifiers.layout[LayoutKind::binding];
  variable.qualifiers.location = qualifiers.layout[LayoutKind::location];
  if (type.is_atomic_counter()) return qualify_counter(variable, qualifiers);

  LayoutKinds allowed = {LayoutKind::location};
  // ARB_uniform_buffer_object lets a matrix order stand on any uniform, where it means nothing.
  if (!unit_.language.is_es) allowed.add({LayoutKind::row_major});
  if (type.is_opaque()) allowed.add({LayoutKind::binding});
  if (type.is_image()) allowed.add({LayoutKind::format});
  qualifiers.allow_layouts(allowed, subject);
  if (const std::optional<uint32_t>& first = variable.qualifiers.location) {
    unit_.require(features::uniform_locations, qualifiers.location);
    const uint32_t limit =
        type.is_subroutine() ? limits::max_subroutine_uniform_locations : limits::max_uniform_locations;
    if (uint64_t{*first} + uniform_location_count(variable.type) > limit) {
      fail(variable.location, "the locations of '{}' must be below {}", variable.name, limit);
    }
  }
  check_binding(variable, type.is_image() ? limits::max_image_units : limits::max_combined_texture_units);
  if (type.is_image()) qualify_image(variable, qualifiers);
}

void Declarations::qualify_image(Variable& variable, const WrittenQualifiers& qualifiers) const {
  const Location& location = variable.location;
  const Type& type = variable.type.without_arrays();
  const auto format = static_cast<ImageFormat>(qualifiers.layout[LayoutKind::format].value_or(0));
  variable.qualifiers.format = format;
  variable.qualifiers.memory = qualifiers.memory;
  if (format == ImageFormat::unspecified) {
    unit_.require(features::unformatted_images, location);
    if ((qualifiers.memory & memory_qualifier::writeonly) == 0) unit_.require(features::unformatted_loads, location);
    return;
  }
  if (format_scalar(format) != type.scalar) fail(location, "this format does not suit the type {}", type_name(type));
  if (!is_single_word(format) &&
      (qualifiers.memory & (memory_qualifier::readonly | memory_qualifier::writeonly)) == 0) {
    unit_.require(features::read_write_formats, location);
  }
}

// A declaration without a name takes no room, and only moves the default offset.
void Declarations::qualify_counter(Variable& variable, const WrittenQualifiers& qualifiers) {
  const Location& location = qualifiers.location;
  qualifiers.allow_layouts({LayoutKind::binding, LayoutKind::offset}, "an atomic counter");
  if (!variable.qualifiers.binding) fail(location, "an atomic counter needs a binding");
  check_range(qualifiers, LayoutKind::binding, "a counter's binding", 0,
              limits::max_atomic_counter_buffer_bindings - 1);
  check_sized(variable.type, location, "an atomic counter");
  const uint32_t binding = *variable.qualifiers.binding;
  uint32_t& next_offset = next_counter_offsets_[binding];
  const uint32_t offset = qualifiers.layout[LayoutKind::offset].value_or(next_offset);
  if (offset % counter_size != 0) fail(location, "a counter's offset must be a multiple of {}", counter_size);
  const uint64_t end = offset + (variable.name.empty() ? 0 : uint64_t{counter_size} * variable.type.element_count());
  if (end > limits::max_atomic_counter_buffer_size) {
    fail(location, "this counter lies past the limit of {} bytes", limits::max_atomic_counter_buffer_size);
  }
  variable.qualifiers.offset = offset;
  next_offset = static_cast<uint32_t>(end);
  if (variable.name.empty()) return;
  if (auto below = counter_ranges_.lower_bound({binding, next_offset}); below != counter_ranges_.begin()) {
    --below;
    if (below->first.first == binding && below->second > offset)
      fail(location, "'{}' overlaps another counter", variable.name);
  }
  counter_ranges_[{binding, offset}] = next_offset;
}

}  // namespace tessera::shader::glsl
