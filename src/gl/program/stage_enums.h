#pragma once

#include <optional>

#include "gl/types.h"
#include "shader/stage.h"

namespace tessera::gl {

// The constants that come once for each stage.
struct StageEnums {
  GLenum type;
  GLbitfield bit;
  GLenum referenced_by;
  GLenum uniform_block_referenced_by;
  GLenum counter_buffer_referenced_by;
  GLenum subroutine;
  GLenum subroutine_uniform;
};

#define TESSERA_STAGE_ENUMS(STAGE)                                                                                \
  StageEnums {                                                                                                    \
    GL_##STAGE##_SHADER, GL_##STAGE##_SHADER_BIT, GL_REFERENCED_BY_##STAGE##_SHADER,                              \
        GL_UNIFORM_BLOCK_REFERENCED_BY_##STAGE##_SHADER, GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_##STAGE##_SHADER, \
        GL_##STAGE##_SUBROUTINE, GL_##STAGE##_SUBROUTINE_UNIFORM                                                  \
  }
inline constexpr EnumArray<shader::Stage, StageEnums> stage_enums = {
    {TESSERA_STAGE_ENUMS(VERTEX), TESSERA_STAGE_ENUMS(TESS_CONTROL), TESSERA_STAGE_ENUMS(TESS_EVALUATION),
     TESSERA_STAGE_ENUMS(GEOMETRY), TESSERA_STAGE_ENUMS(FRAGMENT), TESSERA_STAGE_ENUMS(COMPUTE)}};
#undef TESSERA_STAGE_ENUMS

// The stage that has this value in the given column.
constexpr std::optional<shader::Stage> find_stage(GLenum StageEnums::* column, GLenum value) {
  for (const shader::Stage stage : shader::all_stages) {
    if (stage_enums[stage].*column == value) return stage;
  }
  return std::nullopt;
}

// Raises GL_INVALID_ENUM for what is not a type of shader.
std::optional<shader::Stage> checked_stage(Context& context, GLenum type);

}  // namespace tessera::gl
