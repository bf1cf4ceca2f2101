#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "shader/glsl/language.h"
#include "shader/stage.h"
#include "shader/type.h"

// The names and signatures of the built-in functions, apart from ftransform. shader/builtins/ has their arithmetic.
namespace tessera::shader::glsl {

// What a function asks of an argument, beyond its type.
enum class Demand : uint8_t {
  none,
  memory,       // In a storage buffer, or shared.
  interpolant,  // An input.
  readable_image,
  writable_image,
  atomic_image,
  // Constant expressions, each within its limits.
  texel_offset,
  gather_offset,
  gather_offsets,  // An array of four.
  gather_component,
  stream,
};

struct BuiltInParameter {
  BasicType type;
  Demand demand = Demand::none;
  bool is_output = false;

  Type full_type() const { return demand == Demand::gather_offsets ? Type::array_of(type, 4) : Type(type); }
  // The function gets the argument's place rather than its value, so the argument is not converted.
  bool is_place() const { return demand == Demand::memory || demand == Demand::interpolant; }
};

enum class Family : uint8_t { arithmetic, texture, image, pipeline };

// One overload of a built-in function.
struct BuiltInFunction {
  BasicType result;
  std::array<BuiltInParameter, 6> parameter_storage;
  uint8_t parameter_count = 0;
  bool is_constant = false;  // A call with constant arguments is a constant expression.
  Family family = Family::arithmetic;
  uint16_t row = 0;  // In its family's table.

  std::span<const BuiltInParameter> parameters() const { return {parameter_storage.data(), parameter_count}; }
  void add_parameter(const BuiltInParameter& parameter) { parameter_storage[parameter_count++] = parameter; }
};
using Overloads = std::vector<BuiltInFunction>;

// All the overloads that the name has in this dialect and stage, each once. Empty if it is no built-in function there.
Overloads find_built_in_functions(std::string_view name, const Language& language, Stage stage);
// texture2D and its like, which GLSL ES 3.00 removed. Mesa keeps them, and shaders that were tried only there call
// them.
Overloads find_removed_es_lookups(std::string_view name, Stage stage);

}  // namespace tessera::shader::glsl
