#pragma once

// The per-fragment operations and the write masks (GL 4.6 core, 17.3 and 17.4.2).
#include <optional>

#include "gl/types.h"

namespace tessera::gl {

// One draw buffer, or else all of them.
using DrawBuffers = std::optional<GLuint>;

// With no face, both; or that of glActiveStencilFaceEXT, if it is the back.
using StencilFaces = std::optional<GLenum>;

// GL: StencilFunc -> std::nullopt, $0, $1, $2
// GL: StencilFuncSeparate
void stencil_func(Context&, StencilFaces face, GLenum function, GLint reference, GLuint mask);
// GL: StencilOp -> std::nullopt, $0, $1, $2
// GL: StencilOpSeparate
void stencil_op(Context&, StencilFaces face, GLenum on_fail, GLenum on_depth_fail, GLenum on_pass);
// GL: StencilMask -> std::nullopt, $0
// GL: StencilMaskSeparate
void stencil_mask(Context&, StencilFaces face, GLuint mask);
void stencil_func_separate_ati(Context&, GLenum front_function, GLenum back_function, GLint reference, GLuint mask);
void active_stencil_face_ext(Context&, GLenum face);

void depth_func(Context&, GLenum function);
void depth_mask(Context&, GLboolean writes);
void depth_bounds_ext(Context&, GLdouble least, GLdouble most);

// GL: BlendFunc -> std::nullopt, $0, $1, $0, $1
// GL: BlendFuncSeparate -> std::nullopt, $0, $1, $2, $3
// GL: BlendFunci -> $0, $1, $2, $1, $2
// GL: BlendFuncSeparatei
void blend_func(Context&, DrawBuffers buffers, GLenum source_rgb, GLenum destination_rgb, GLenum source_alpha,
                GLenum destination_alpha);
// GL: BlendEquation -> std::nullopt, $0
// GL: BlendEquationi
void blend_equation(Context&, DrawBuffers buffers, GLenum equation);
// GL: BlendEquationSeparate -> std::nullopt, $0, $1
// GL: BlendEquationSeparatei
void blend_equation_separate(Context&, DrawBuffers buffers, GLenum rgb, GLenum alpha);
void blend_color(Context&, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha);
void logic_op(Context&, GLenum mode);
// GL: ColorMask -> std::nullopt, $0, $1, $2, $3
// GL: ColorMaski
void color_mask(Context&, DrawBuffers buffers, bool red, bool green, bool blue, bool alpha);

}  // namespace tessera::gl
