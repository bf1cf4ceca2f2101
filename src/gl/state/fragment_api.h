#pragma once

// The per-fragment operations and the write masks (GL 4.6 core, 17.3 and 17.4.2).
#include <optional>

#include "gl/types.h"

namespace tessera::gl {

// One draw buffer, or else all of them.
using DrawBuffers = std::optional<GLuint>;

void scissor(Context&, GLint x, GLint y, GLsizei width, GLsizei height);

// GL: StencilFunc -> GL_FRONT_AND_BACK, $0, $1, $2
// GL: StencilFuncSeparate
void stencil_func(Context&, GLenum face, GLenum function, GLint reference, GLuint mask);
// GL: StencilOp -> GL_FRONT_AND_BACK, $0, $1, $2
// GL: StencilOpSeparate
void stencil_op(Context&, GLenum face, GLenum on_fail, GLenum on_depth_fail, GLenum on_pass);
// GL: StencilMask -> GL_FRONT_AND_BACK, $0
// GL: StencilMaskSeparate
void stencil_mask(Context&, GLenum face, GLuint mask);

void depth_func(Context&, GLenum function);
void depth_mask(Context&, GLboolean writes);

// GL: BlendFunc -> std::nullopt, $0, $1, $0, $1
// GL: BlendFuncSeparate -> std::nullopt, $0, $1, $2, $3
// GL: BlendFunci -> $0, $1, $2, $1, $2
// GL: BlendFuncSeparatei
void blend_func(Context&, DrawBuffers buffers, GLenum source_rgb, GLenum destination_rgb, GLenum source_alpha,
                GLenum destination_alpha);
// GL: BlendEquation -> std::nullopt, $0, $0
// GL: BlendEquationSeparate -> std::nullopt, $0, $1
// GL: BlendEquationi -> $0, $1, $1
// GL: BlendEquationSeparatei
void blend_equation(Context&, DrawBuffers buffers, GLenum rgb, GLenum alpha);
void blend_color(Context&, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha);
void logic_op(Context&, GLenum mode);
// GL: ColorMask -> std::nullopt, $0, $1, $2, $3
// GL: ColorMaski
void color_mask(Context&, DrawBuffers buffers, bool red, bool green, bool blue, bool alpha);

}  // namespace tessera::gl
