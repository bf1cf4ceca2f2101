#pragma once

#include <span>
#include <string>
#include <vector>

#include "gl/chapter.h"
#include "gl/object.h"
#include "shader/arb/program.h"

namespace tessera::gl {

// Vectors that read as zero until they are set, and take no memory until then.
class ParameterTable {
 public:
  shader::arb::Constant get(uint32_t index) const {
    return index < values_.size() ? values_[index] : shader::arb::Constant{};
  }
  void set(uint32_t first, uint32_t count, InputValues values);

 private:
  std::vector<shader::arb::Constant> values_;
};

// A program object of ARB_vertex_program or ARB_fragment_program.
class AssemblyProgram final : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::assembly_program;

  AssemblyProgram(GLuint name, GLenum target) : Object(target, name) {}
  GLenum target() const { return identifier(); }

  std::string source;
  Ref<const shader::arb::ProgramModule> module;  // Null until a string has loaded.
  uint64_t serial = 0;                           // Of the module.
  ParameterTable local_parameters;
};

struct AssemblyState final : ChapterState {
  static constexpr Chapter chapter = Chapter::assembly;
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;

  struct Target {
    explicit Target(GLenum name) : default_program(make_ref<AssemblyProgram>(0, name)) {}

    bool is_enabled = false;
    const Ref<AssemblyProgram> default_program;
    Ref<AssemblyProgram> program = default_program;
    ParameterTable environment_parameters;
  };
  Target& target(ir::Stage stage) { return stage == ir::Stage::vertex ? vertex : fragment; }
  shader::arb::Constant parameter(const shader::StateValue& value);  // An environment parameter, or a local one.

  Target vertex{GL_VERTEX_PROGRAM_ARB};
  Target fragment{GL_FRAGMENT_PROGRAM_ARB};
  GLint error_position = -1;
  std::string error;
};

}  // namespace tessera::gl
