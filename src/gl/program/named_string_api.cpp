#include "gl/program/named_string_api.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gl/checks.h"
#include "gl/name_table.h"
#include "gl/program/program.h"
#include "gl/program/program_state.h"
#include "gl/program/shared_strings.h"

namespace tessera::gl {
namespace {

using shader::glsl::NamedStrings;

std::string_view counted(const GLchar* text, GLint length) {
  return length < 0 ? text : std::string_view(text, length);
}

std::optional<std::string> location_of(const GLchar* name, GLint length) {
  return name ? shader::glsl::tree_location(counted(name, length)) : std::nullopt;
}

std::optional<std::string> checked_location(Context& context, const GLchar* name, GLint length) {
  std::optional<std::string> location = location_of(name, length);
  if (!location)
    context.raise(GL_INVALID_VALUE, "'{}' is not a valid path from the root", name ? counted(name, length) : "");
  return location;
}

SharedStrings& strings_of(Context& context) { return *context.state<ProgramState>().named_strings; }

std::optional<std::string> checked_text(Context& context, const GLchar* name, GLint length) {
  const std::optional<std::string> location = checked_location(context, name, length);
  if (!location) return std::nullopt;
  std::optional<std::string> text = strings_of(context).find(*location);
  if (!text) context.raise(GL_INVALID_OPERATION, "there is no string named '{}'", *location);
  return text;
}

}  // namespace

void named_string_arb(Context& context, GLenum type, GLint name_length, const GLchar* name, GLint length,
                      const GLchar* text) {
  // The extension lists no error for the type. This is the one that Mesa gives.
  if (type != GL_SHADER_INCLUDE_ARB) {
    return context.raise(GL_INVALID_VALUE, "type is {}, but must be GL_SHADER_INCLUDE_ARB", EnumName{type});
  }
  if (!text) return context.raise(GL_INVALID_VALUE, "string is null");
  const std::optional<std::string> location = checked_location(context, name, name_length);
  if (!location) return;
  if (location->empty()) return context.raise(GL_INVALID_VALUE, "the root cannot hold a string");
  strings_of(context).change(
      [&](NamedStrings& strings) { strings.insert_or_assign(*location, std::string(counted(text, length))); });
}

void delete_named_string_arb(Context& context, GLint name_length, const GLchar* name) {
  if (!checked_text(context, name, name_length)) return;
  strings_of(context).change([&](NamedStrings& strings) { strings.erase(*location_of(name, name_length)); });
}

GLboolean is_named_string_arb(Context& context, GLint name_length, const GLchar* name) {
  const std::optional<std::string> location = location_of(name, name_length);
  return location && strings_of(context).find(*location);
}

void get_named_string_arb(Context& context, GLint name_length, const GLchar* name, GLsizei buffer_size, GLint* length,
                          GLchar* buffer) {
  if (const std::optional<std::string> text = checked_text(context, name, name_length)) {
    return_string(context, *text, buffer_size, length, buffer);
  }
}

void get_named_stringiv_arb(Context& context, GLint name_length, const GLchar* name, GLenum parameter,
                            OutputValues out) {
  const std::optional<std::string> text = checked_text(context, name, name_length);
  if (text && check_enum(context, "pname", parameter, {GL_NAMED_STRING_LENGTH_ARB, GL_NAMED_STRING_TYPE_ARB})) {
    out.put(parameter == GL_NAMED_STRING_TYPE_ARB ? GL_SHADER_INCLUDE_ARB : text->size() + 1);
  }
}

void compile_shader_include_arb(Context& context, GLuint name, GLsizei count, const GLchar* const* paths,
                                const GLint* lengths) {
  // Unlike glCompileShader, this has the same error for an unknown name as for a program's.
  if (!context.names(Shader::name_space).find(name)) {
    return context.raise(GL_INVALID_OPERATION, "{} is not the name of a shader", name);
  }
  const Ref<Shader> shader = checked_shader(context, name);
  if (!shader || !check_not_negative(context, "count", count)) return;
  std::vector<std::string> search_paths;
  for (GLsizei i = 0; i < count; ++i) {
    std::optional<std::string> location =
        checked_location(context, paths ? paths[i] : nullptr, lengths ? lengths[i] : -1);
    if (!location) return;
    search_paths.push_back(std::move(*location));
  }
  compile_source(context, *shader, std::move(search_paths));
}

}  // namespace tessera::gl
