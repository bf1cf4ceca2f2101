#pragma once

#include "base/function_ref.h"
#include "shader/builtins/call.h"
#include "shader/glsl/library/builtin_functions.h"

namespace tessera::shader {
class Place;
class StageStorage;
}  // namespace tessera::shader

// Each family of built-in functions has a table, from which it lists overloads and emits calls.
namespace tessera::shader::glsl {

// One call, as it is lowered.
struct CallSite {
  const BuiltInFunction& function;
  std::array<builtins::Argument, 6> arguments;  // Outputs and places have no components.
  const Place* place;                           // Of the argument that is passed as one.
  StageStorage* storage;                        // Null in a constant expression.
  FunctionRef<void()> store_outputs;

  builtins::Call call() const { return {function.result, {arguments[0], arguments[1], arguments[2], arguments[3]}}; }
};

// Each `emit` returns the components of the result, followed by those of the output parameters.
Values emit_built_in_function(const CallSite& site);

void find_arithmetic_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads);
Values emit_arithmetic_function(const CallSite& site);

void find_texture_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads);
Values emit_texture_function(const CallSite& site);

void find_image_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads);
Values emit_image_function(const CallSite& site);

// Those that reach memory, other invocations or the next stage.
void find_pipeline_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads);
Values emit_pipeline_function(const CallSite& site);

}  // namespace tessera::shader::glsl
