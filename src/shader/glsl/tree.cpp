#include "shader/glsl/tree.h"

#include "shader/type_parts.h"

namespace tessera::shader::glsl {

std::string spell_call(std::string_view name, size_t count, FunctionRef<Type(size_t)> type_at) {
  std::string types;
  for (size_t i = 0; i < count; ++i) types += (i == 0 ? "" : ", ") + type_name(type_at(i));
  return fmt::format("{}({})", name, types);
}

bool Variable::has_vertex_index(Stage stage) const {
  if (qualifiers.patch || qualifiers.built_in != BuiltIn::none) return false;
  if (mode == Mode::output) return stage == Stage::tess_control;
  return mode == Mode::input && stage >= Stage::tess_control && stage <= Stage::geometry;
}

std::string Function::signature() const {
  return spell_call(name, parameters.size(), [this](size_t i) { return parameters[i]->type; });
}

void Unit::require_array_values(const Type& type, const Location& location) const {
  if (type.is_array() || (language.is_es && has_part<&Type::is_array>(type))) {
    require(features::array_values, location);
  }
}

}  // namespace tessera::shader::glsl
