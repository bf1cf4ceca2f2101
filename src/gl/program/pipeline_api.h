#pragma once

#include "gl/values.h"

// Program pipelines: GL 4.6 core, 7.4.
namespace tessera::gl {

void gen_program_pipelines(Context& context, GLsizei count, GLuint* names);
void create_program_pipelines(Context& context, GLsizei count, GLuint* names);
void delete_program_pipelines(Context& context, GLsizei count, const GLuint* names);
GLboolean is_program_pipeline(Context& context, GLuint name);
void bind_program_pipeline(Context& context, GLuint name);
void use_program_stages(Context& context, GLuint pipeline, GLbitfield stages, GLuint program);
void active_shader_program(Context& context, GLuint pipeline, GLuint program);
void validate_program_pipeline(Context& context, GLuint name);
// GL: GetProgramPipelineiv
void get_pipeline_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out);
void get_program_pipeline_info_log(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer);

}  // namespace tessera::gl
