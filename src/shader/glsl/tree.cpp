#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

std::string spell_call(std::string_view name, size_t count, FunctionRef<Type(size_t)> type_at) {
  std::string types;
  for (size_t i = 0; i < count; ++i) types += (i == 0 ? "" : ", ") + type_name(type_at(i));
  return fmt::format("{}({})", name, types);
}

std::string Function::signature() const {
  return spell_call(name, parameters.size(), [this](size_t i) { return parameters[i]->type; });
}

}  // namespace tessera::shader::glsl
