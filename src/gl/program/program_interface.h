#pragma once

#include <optional>
#include <vector>

#include "gl/program/program.h"
#include "gl/values.h"

// The lists of a program's resources, and their properties (GL 4.6 core, 7.3.1). Every query of them comes here.
namespace tessera::gl {

class ProgramInterface {
 public:
  // Raises an error, and gives none, if the program or the interface does not exist.
  static std::optional<ProgramInterface> checked(Context& context, GLuint program, GLenum interface);
  // For a valid interface.
  ProgramInterface(Ref<Program> program, GLenum interface);

  const shader::Resources& resources() const { return *resources_; }
  bool has(GLenum property) const;

  // These raise an error if the answer is no.
  bool check_index(Context& context, GLuint index) const;
  bool check_property(Context& context, GLenum property) const;
  bool check_linked(Context& context) const;

  GLuint index_of(const GLchar* name) const;
  // GL_LOCATION or GL_LOCATION_INDEX of a variable or one of its elements, or -1.
  GLint locate(const GLchar* name, GLenum property) const;
  // The values of a property that the interface has. Most have one.
  std::vector<GLint> property(GLuint index, GLenum property) const;
  // Over all resources, or zero.
  GLint largest(GLenum property) const;

 private:
  GLint scalar_property(GLuint index, GLenum property) const;

  Ref<Program> program_;
  GLenum interface_;
  uint32_t kind_ = 0;  // One bit.
  const shader::Resources* resources_ = nullptr;
};

}  // namespace tessera::gl
