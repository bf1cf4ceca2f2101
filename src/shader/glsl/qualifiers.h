#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "base/enum_array.h"
#include "shader/glsl/language.h"
#include "shader/glsl/token.h"
#include "shader/type.h"

// Qualifiers as they are written, before a declaration decides what they mean.
namespace tessera::shader::glsl {

// Layout qualifiers of one kind override each other.
enum class LayoutKind : uint8_t {
  location,
  component,
  index,
  binding,
  offset,
  align,
  packing,  // A BlockPacking.
  row_major,
  format,  // An ImageFormat.
  stream,
  xfb_buffer,
  xfb_offset,
  xfb_stride,
  primitive,
  max_vertices,
  invocations,
  vertices,
  spacing,
  clockwise,
  point_mode,
  origin_upper_left,
  pixel_center_integer,
  depth,
  early_fragment_tests,
  post_depth_coverage,
  blend_support,  // A bit for each equation. These add up.
  noncoherent,
  local_size_x,
  local_size_y,
  local_size_z,
  local_size_variable,
  count,
};

// The values of LayoutKind::primitive.
enum class Primitive : uint8_t {
  points,
  lines,
  lines_adjacency,
  triangles,
  triangles_adjacency,
  line_strip,
  triangle_strip,
  quads,
  isolines,
};

class LayoutKinds {
 public:
  constexpr LayoutKinds(std::initializer_list<LayoutKind> kinds) { add(kinds); }
  constexpr void add(std::initializer_list<LayoutKind> kinds) {
    for (const LayoutKind kind : kinds) bits_ |= uint64_t{1} << static_cast<unsigned>(kind);
  }
  constexpr bool contains(LayoutKind kind) const { return (bits_ >> static_cast<unsigned>(kind) & 1) != 0; }

 private:
  uint64_t bits_ = 0;
};

enum class StorageKeyword : uint8_t { none, attribute, varying, in, out, inout, uniform, buffer, shared };

// In the order that older versions want them written in.
enum class QualifierKind : uint8_t {
  layout,
  precise,
  invariant,
  interpolation,
  sampling,
  patch,
  subroutine,
  constant,
  storage,
  precision,
  memory,
  count
};

class WrittenQualifiers {
 public:
  static bool is_qualifier(const Token& token);
  void add(const Token& keyword, const Language& language);
  void add_layout(const Token& name, std::optional<uint32_t> value, const Language& language);

  bool has(QualifierKind kind) const { return keywords_[kind] != 0; }
  bool has(LayoutKind kind) const { return layout[kind].has_value(); }
  bool is_varying_out() const { return is_varying_out_; }  // How EXT_gpu_shader4 says `out`.
  bool is_empty() const { return !last_ && !has(QualifierKind::memory); }

  // Each fails, naming `subject` ("a local variable"), if there is a qualifier that is not listed.
  void allow_only(std::initializer_list<QualifierKind> kinds, std::string_view subject) const;
  void allow_layouts(LayoutKinds kinds, std::string_view subject) const;
  void forbid(QualifierKind kind, std::string_view subject) const;

  Location location;
  StorageKeyword storage = StorageKeyword::none;
  Interpolation interpolation = Interpolation::unspecified;
  Sampling sampling = Sampling::center;
  Precision precision = Precision::unspecified;
  uint8_t memory = 0;
  EnumArray<LayoutKind, std::optional<uint32_t>> layout;
  std::span<const Token> subroutine_types;  // With the commas between them.

 private:
  void check_order(const Token& keyword, QualifierKind kind, const Language& language);

  EnumArray<QualifierKind, uint8_t> keywords_ = {};  // One more than the row in the table of qualifiers, or zero.
  std::optional<QualifierKind> last_;
  bool is_varying_out_ = false;
};

// The kind of texel that images of this format have.
Scalar format_scalar(ImageFormat format);

}  // namespace tessera::shader::glsl
