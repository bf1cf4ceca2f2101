#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ref.h"
#include "shader/qualifiers.h"

namespace tessera::shader {

enum class Scalar : uint8_t { boolean, int32, uint32, float32, float64, int64, uint64 };

constexpr bool is_wide(Scalar scalar) { return scalar >= Scalar::float64; }  // 64 bits.
constexpr bool is_floating(Scalar scalar) { return scalar == Scalar::float32 || scalar == Scalar::float64; }
constexpr bool is_signed_integer(Scalar scalar) { return scalar == Scalar::int32 || scalar == Scalar::int64; }
constexpr bool is_unsigned_integer(Scalar scalar) { return scalar == Scalar::uint32 || scalar == Scalar::uint64; }

enum class TypeKind : uint8_t {
  void_type,
  numeric,
  sampler,
  image,
  atomic_counter,
  subroutine,
  array,
  structure,
  block
};

enum class Dimension : uint8_t { d1, d2, d3, cube, rectangle, buffer, multisample, external };

// A type with no parts: void, a scalar, a vector, a matrix, a sampler, an image or a counter.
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
  constexpr bool is_image() const { return kind == TypeKind::image; }
  constexpr bool is_atomic_counter() const { return kind == TypeKind::atomic_counter; }
  constexpr bool is_subroutine() const { return kind == TypeKind::subroutine; }
  constexpr bool is_opaque() const { return is_sampler() || is_image() || is_atomic_counter(); }
  constexpr bool is_boolean() const { return is_numeric() && scalar == Scalar::boolean; }
  constexpr bool is_integer() const {
    return is_numeric() && (is_signed_integer(scalar) || is_unsigned_integer(scalar));
  }
  constexpr bool is_floating() const { return is_numeric() && shader::is_floating(scalar); }
  constexpr bool is_wide() const { return is_numeric() && shader::is_wide(scalar); }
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
constexpr BasicType image_type(Scalar scalar, Dimension dimension, bool layered = false) {
  return {TypeKind::image, scalar, 1, 1, dimension, layered};
}

inline constexpr BasicType void_type;
inline constexpr BasicType bool_type = scalar_type(Scalar::boolean);
inline constexpr BasicType int_type = scalar_type(Scalar::int32);
inline constexpr BasicType uint_type = scalar_type(Scalar::uint32);
inline constexpr BasicType float_type = scalar_type(Scalar::float32);
inline constexpr BasicType double_type = scalar_type(Scalar::float64);
inline constexpr BasicType int64_type = scalar_type(Scalar::int64);
inline constexpr BasicType uint64_type = scalar_type(Scalar::uint64);
inline constexpr BasicType atomic_counter_type = {TypeKind::atomic_counter, Scalar::uint32};

struct Member;
struct Compound;

// Any type, as a cheap value. The BasicType queries work on all of them: an array is no scalar, vector or matrix.
class Type : public BasicType {
 public:
  Type() = default;
  Type(BasicType basic) : BasicType(basic) {}
  // A length of 0 makes an unsized array. Only SPIR-V gives a stride, in bytes.
  static Type array_of(Type element, uint32_t length, uint32_t stride = 0);
  static Type structure(std::string name, std::vector<Member> members);
  static Type block(std::string name, std::vector<Member> members);
  static Type subroutine(std::string name);  // Basic, with one component, but it has a record_name().

  bool is_array() const { return kind == TypeKind::array; }
  bool is_unsized_array() const { return is_array() && length() == 0; }
  bool is_structure() const { return kind == TypeKind::structure; }
  bool is_block() const { return kind == TypeKind::block; }
  bool is_record() const { return is_structure() || is_block(); }
  bool is_basic() const { return kind < TypeKind::array; }
  BasicType basic() const { return *this; }

  // Arrays.
  const Type& element() const;
  uint32_t length() const;
  uint32_t explicit_stride() const;  // Or zero.
  // Of all dimensions together, and 1 if this is no array. It sticks at UINT32_MAX.
  uint32_t element_count() const;
  const Type& without_arrays() const { return is_array() ? element().without_arrays() : *this; }

  // Records.
  const std::string& record_name() const;
  const std::vector<Member>& members() const;
  std::optional<uint32_t> find_member(std::string_view name) const;

  // Every value is a flat list of components: members and elements in order, matrices column by column, one component
  // for each opaque value. A 64-bit number is one component. The count sticks at UINT32_MAX, so that limits can be
  // checked on it.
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
  bool matches(const Type& other, bool by_name = true) const;

 private:
  Type(TypeKind kind, Ref<const Compound> compound);
  static Type record(TypeKind kind, std::string name, std::vector<Member> members);

  Ref<const Compound> compound_;
};

// As GLSL spells it: "vec3", "usampler2DArray", "Light[4]".
std::string type_name(const Type& type);

struct Member {
  std::string name;
  Type type;
  Qualifiers qualifiers;  // In a structure, only the precision and what SPIR-V says of the layout.
};

// The shared part of an array or record type.
struct Compound : RefCounted {
  Type element;
  uint32_t length = 0;
  uint32_t stride = 0;
  std::string name;
  std::vector<Member> members;
  uint32_t component_count = 0;
};

inline const Type& Type::element() const { return compound_->element; }
inline uint32_t Type::length() const { return compound_->length; }
inline uint32_t Type::explicit_stride() const { return compound_->stride; }
inline const std::string& Type::record_name() const { return compound_->name; }
inline const std::vector<Member>& Type::members() const { return compound_->members; }
inline uint32_t Type::component_count() const {
  return compound_ ? compound_->component_count : BasicType::component_count();
}

}  // namespace tessera::shader
