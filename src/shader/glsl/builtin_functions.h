#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "shader/glsl/language.h"
#include "shader/stage.h"
#include "shader/type.h"

namespace tessera::ir {
class Value;
}
namespace tessera::shader {
class StageStorage;
}

// Every built-in function that only computes or samples. EmitVertex, EndPrimitive and ftransform touch built-in
// variables, and are not here.
namespace tessera::shader::glsl {

struct BuiltInParameter {
  BasicType type;
  bool is_output = false;
  bool is_texel_offset = false;  // Must be a constant expression within the limits on texel offsets.
};

// One overload of a built-in function.
struct BuiltInFunction {
  BasicType result;
  std::array<BuiltInParameter, 6> parameter_storage;
  uint8_t parameter_count = 0;
  bool is_constant = false;  // A call with constant arguments is a constant expression.
  bool is_texture = false;
  uint16_t row = 0;  // In the table of texture functions, or in that of the others.

  std::span<const BuiltInParameter> parameters() const { return {parameter_storage.data(), parameter_count}; }
  void add_parameter(const BuiltInParameter& parameter) { parameter_storage[parameter_count++] = parameter; }
};

// All the overloads that the name has in this dialect and stage, each once. Empty if it is no built-in function there.
std::vector<BuiltInFunction> find_built_in_functions(std::string_view name, const Language& language, Stage stage);

// Emits a call. `arguments` holds the components of the input parameters, one after another and already converted to
// their types. Returns the components of the result, followed by those of the output parameters. Only a constant
// expression goes without `storage`.
std::vector<ir::Value> emit_built_in_function(const BuiltInFunction& function, std::span<const ir::Value> arguments,
                                              const StageStorage* storage);

// Of floats. Matrix products use it too, so that every way of writing a transform rounds alike.
ir::Value emit_dot(std::span<const ir::Value> a, std::span<const ir::Value> b);

}  // namespace tessera::shader::glsl
