#pragma once

#include <initializer_list>
#include <optional>

#include "base/enum_array.h"
#include "shader/glsl/language.h"
#include "shader/glsl/token.h"
#include "shader/type.h"

// Qualifiers as they are written, before a declaration decides what they mean.
namespace tessera::shader::glsl {

// Layout qualifiers of one kind override each other.
enum class LayoutKind : uint8_t {
  location,
  index,
  binding,
  packing,
  row_major,
  origin_upper_left,
  pixel_center_integer,
  depth,
  primitive,
  max_vertices,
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
  triangle_strip
};

using Layout = EnumArray<LayoutKind, std::optional<uint32_t>>;

enum class StorageKeyword : uint8_t { none, attribute, varying, in, out, inout, uniform };

// In the order that they must be written in.
enum class QualifierKind : uint8_t { layout, invariant, interpolation, sampling, constant, storage, precision, count };

class WrittenQualifiers {
 public:
  static bool is_qualifier(const Token& token);
  void add(const Token& keyword, const Language& language);
  void add_layout(const Token& name, std::optional<uint32_t> value, const Language& language);

  bool has(QualifierKind kind) const { return !keywords_[kind].empty(); }
  bool is_empty() const { return !last_; }

  // Each fails, naming `subject` ("a local variable"), if there is a qualifier that is not listed.
  void allow_only(std::initializer_list<QualifierKind> kinds, std::string_view subject) const;
  void allow_only(std::initializer_list<LayoutKind> kinds, std::string_view subject) const;
  void forbid(QualifierKind kind, std::string_view subject) const;

  Location location;
  StorageKeyword storage = StorageKeyword::none;
  Interpolation interpolation = Interpolation::unspecified;
  Sampling sampling = Sampling::center;
  Layout layout;

 private:
  EnumArray<QualifierKind, std::string_view> keywords_;
  std::optional<QualifierKind> last_;
};

}  // namespace tessera::shader::glsl
