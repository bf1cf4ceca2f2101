#pragma once

#include "gl/values.h"

// ARB_vertex_program, ARB_fragment_program and EXT_gpu_program_parameters.
namespace tessera::gl {

enum class ParameterSet : uint8_t { Env, Local };  // Spelt as in the commands' names.

void gen_programs_arb(Context& context, GLsizei count, GLuint* names);
void delete_programs_arb(Context& context, GLsizei count, const GLuint* names);
GLboolean is_program_arb(Context& context, GLuint name);
void bind_program_arb(Context& context, GLenum target, GLuint name);
void program_string_arb(Context& context, GLenum target, GLenum format, GLsizei length, const void* text);

// GL: Program(Env|Local)Parameter4[fd]ARB -> ParameterSet::\1, $0, $1, 1, $2...
// GL: Program(Env|Local)Parameter4[fd]vARB -> ParameterSet::\1, $0, $1, 1, $2
// GL: Program(Env|Local)Parameters4fvEXT -> ParameterSet::\1, $0, $1, $2, $3
void set_program_parameters(Context& context, ParameterSet set, GLenum target, GLuint first, GLsizei count,
                            InputValues values);
// GL: GetProgram(Env|Local)Parameter[fd]vARB -> ParameterSet::\1, $0, $1, $2
void get_program_parameter_vector(Context& context, ParameterSet set, GLenum target, GLuint index, OutputValues out);

// GL: GetProgramivARB
void get_assembly_program_property(Context& context, GLenum target, GLenum name, OutputValues out);
void get_program_string_arb(Context& context, GLenum target, GLenum name, void* text);

}  // namespace tessera::gl
