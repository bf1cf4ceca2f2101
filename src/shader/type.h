#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ref.h"

namespace tessera::shader {

enum class Scalar : uint8_t { boolean, int32, uint32, float32, float64 };

enum class TypeKind : uint8_t { void_type, numeric, sampler, image, array, structure, block };

enum class Dimension : uint8_t { d1, d2, d3, cube, rectangle, buffer, multisample };

// A type with no parts: void, a scalar, a vector, a matrix, a sampler or an image.
struct BasicType {
  TypeKind kind = TypeKind::void_type;
  Scalar scalar = Scalar::float32;  // For samplers and images, that of the texels.
  uint8_t rows = 1;                 // The size of a vector, or of each column of a matrix.
  uint8_t columns = 1;
  Dimension dimension = Dimension::d1;
  bool layered = false;  // sampler2DArray and the like.
  bool shadow = false;

  constexpr bool is_void() const { return kind == TypeKind::void_type; }
  constexpr bool is_numeric() const { return kind == TypeKind::numeric; }  // Booleans too.
  constexpr bool is_scalar() const { return is_numeric() && rows == 1; }
  constexpr bool is_vector() const { return is_numeric() && rows > 1 && columns == 1; }
  constexpr bool is_matrix() const { return is_numeric() && columns > 1; }
  constexpr bool is_sampler() const { return kind == TypeKind::sampler; }
  constexpr bool is_opaque() const { return kind == TypeKind::sampler || kind == TypeKind::image; }
  constexpr bool is_boolean() const { return is_numeric() && scalar == Scalar::boolean; }
  constexpr bool is_integer() const { return is_numeric() && (scalar == Scalar::int32 || scalar == Scalar::uint32); }
  constexpr bool is_floating() const { return is_numeric() && scalar >= Scalar::float32; }
  constexpr uint32_t component_count() const { return rows * columns; }
  constexpr bool operator==(const BasicType&) const = default;
};

constexpr BasicType matrix_type(Scalar scalar, uint32_t columns, uint32_t rows) {
  return {TypeKind::numeric, scalar, static_cast<uint8_t>(rows), static_cast<uint8_t>(columns)};
}
constexpr BasicType vector_type(Scalar scalar, uint32_t size) { return matrix_type(scalar, 1, size); }
constexpr BasicType scalar_type(Scalar scalar) { return vector_type(scalar, 1); }
constexpr BasicType sampler_type(Scalar scalar, Dimension dimension, bool layered = false, bool shadow = false) {
  return {TypeKind::sampler, scalar, 1, 1, dimension, layered, shadow};
}

inline constexpr BasicType void_type;
inline constexpr BasicType bool_type = scalar_type(Scalar::boolean);
inline constexpr BasicType int_type = scalar_type(Scalar::int32);
inline constexpr BasicType uint_type = scalar_type(Scalar::uint32);
inline constexpr BasicType float_type = scalar_type(Scalar::float32);

struct Member;
struct Compound;

// Any type, as a cheap value. The BasicType queries work on all of them: an array is no scalar, vector or matrix.
class Type : public BasicType {
 public:
  Type() = default;
  Type(BasicType basic) : BasicType(basic) {}
  static Type array_of(Type element, uint32_t length);  // A length of 0 makes an unsized array.
  static Type structure(std::string name, std::vector<Member> members);
  static Type block(std::string name, std::vector<Member> members);

  bool is_array() const { return kind == TypeKind::array; }
  bool is_unsized_array() const { return is_array() && length() == 0; }
  bool is_structure() const { return kind == TypeKind::structure; }
  bool is_block() const { return kind == TypeKind::block; }
  bool is_record() const { return is_structure() || is_block(); }
  bool is_basic() const { return !compound_; }
  BasicType basic() const { return *this; }

  // Arrays.
  const Type& element() const;
  uint32_t length() const;
  const Type& without_arrays() const { return is_array() ? element().without_arrays() : *this; }

  // Records.
  const std::string& record_name() const;
  const std::vector<Member>& members() const;
  std::optional<uint32_t> find_member(std::string_view name) const;

  // Every value is a flat list of components: members and elements in order, matrices column by column, one component
  // for each sampler. The count sticks at UINT32_MAX, so that limits can be checked on it.
  uint32_t component_count() const;
  uint32_t first_component_of(uint32_t member) const;
  // The numeric or opaque type that holds the given component.
  BasicType basic_type_at(uint32_t component) const;
  // Whether this type, or a part of it at any depth, passes the test.
  bool contains(bool (*test)(const Type&)) const;

  // Within a shader, two records are the same type only if they come from one declaration.
  bool operator==(const Type& other) const;
  bool operator==(const BasicType& other) const { return basic() == other; }
  // Between shaders, records match if their names and members do. Members' qualifiers are not compared.
  bool matches(const Type& other) const;

 private:
  Type(TypeKind kind, Ref<const Compound> compound);
  static Type record(TypeKind kind, std::string name, std::vector<Member> members);

  Ref<const Compound> compound_;
};

// As GLSL spells it: "vec3", "usampler2DArray", "Light[4]".
std::string type_name(const Type& type);

enum class Interpolation : uint8_t { unspecified, smooth, flat, noperspective };
enum class Sampling : uint8_t { center, centroid, sample };

// Variables with a meaning of their own to the pipeline.
enum class BuiltIn : uint8_t {
  none,
  vertex_id,
  instance_id,
  position,
  point_size,
  clip_distance,
  clip_vertex,
  primitive_id_in,
  primitive_id,
  layer,
  frag_coord,
  front_facing,
  point_coord,
  frag_color,
  frag_data,
  frag_depth,
  depth_range,

  // Of the compatibility profile.
  state_uniform,  // gl_ModelViewMatrix and its like.
  attribute,      // gl_Vertex and its like. Qualifiers::location says which.
  front_color,    // A fragment shader's input of this, or of the next, is that of the side that it faces.
  front_secondary_color,
  back_color,
  back_secondary_color,
  texture_coordinate,
  fog_coordinate,
};

// What a declaration says about an interface variable or a member of a block, beyond its type.
struct Qualifiers {
  BuiltIn built_in = BuiltIn::none;
  Interpolation interpolation = Interpolation::unspecified;
  Sampling sampling = Sampling::center;
  bool invariant = false;
  bool row_major = false;  // On members of uniform blocks, with defaults applied. Holds for all matrices inside.
  std::optional<uint32_t> location;
  std::optional<uint32_t> index;    // Of a fragment output, for dual-source blending.
  std::optional<uint32_t> binding;  // The first texture unit of a sampler, or buffer binding of a uniform block.

  bool operator==(const Qualifiers&) const = default;
};

struct Member {
  std::string name;
  Type type;
  Qualifiers qualifiers;  // Only members of blocks have any.
};

// The shared part of an array or record type.
struct Compound : RefCounted {
  Type element;
  uint32_t length = 0;
  std::string name;
  std::vector<Member> members;
  uint32_t component_count = 0;
};

inline const Type& Type::element() const { return compound_->element; }
inline uint32_t Type::length() const { return compound_->length; }
inline const std::string& Type::record_name() const { return compound_->name; }
inline const std::vector<Member>& Type::members() const { return compound_->members; }
inline uint32_t Type::component_count() const {
  return compound_ ? compound_->component_count : BasicType::component_count();
}

}  // namespace tessera::shader
