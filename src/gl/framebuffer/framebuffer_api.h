#pragma once

#include "gl/pixels/box.h"
#include "gl/values.h"
#include "render/rect.h"

namespace tessera::gl {

// renderbuffers.cpp
void gen_renderbuffers(Context& context, GLsizei count, GLuint* names);
void delete_renderbuffers(Context& context, GLsizei count, const GLuint* names);
GLboolean is_renderbuffer(Context& context, GLuint name);
// GL: BindRenderbuffer(EXT)?
void bind_renderbuffer(Context& context, GLenum target, GLuint name);
// GL: RenderbufferStorage -> $0, 0, $1, {$2, $3, 1}
// GL: RenderbufferStorageMultisample -> $0, $1, $2, {$3, $4, 1}
void renderbuffer_storage(Context& context, GLenum target, GLsizei samples, GLenum internal_format, const Extent& size);
// GL: EGLImageTargetRenderbufferStorageOES
void import_renderbuffer_image(Context& context, GLenum target, const void* handle);
// GL: GetRenderbufferParameteriv
void get_renderbuffer_parameter(Context& context, GLenum target, GLenum pname, OutputValues out);

// framebuffers.cpp
void gen_framebuffers(Context& context, GLsizei count, GLuint* names);
void delete_framebuffers(Context& context, GLsizei count, const GLuint* names);
GLboolean is_framebuffer(Context& context, GLuint name);
// GL: BindFramebuffer(EXT)?
void bind_framebuffer(Context& context, GLenum target, GLuint name);
GLenum check_framebuffer_status(Context& context, GLenum target);
void draw_buffer(Context& context, GLenum buffer);
void draw_buffers(Context& context, GLsizei count, const GLenum* buffers);
void read_buffer(Context& context, GLenum buffer);
// GL: GetMultisamplefv
void get_multisample(Context& context, GLenum pname, GLuint index, OutputValues out);

// attachments.cpp
void framebuffer_renderbuffer(Context& context, GLenum target, GLenum attachment, GLenum renderbuffer_target,
                              GLuint name);
void framebuffer_texture(Context& context, GLenum target, GLenum attachment, GLuint name, GLint level);
// GL: FramebufferTexture([12])D -> \1, $0, $1, $2, $3, $4, 0
// GL: FramebufferTexture3D -> 3, $0, $1, $2, $3, $4, $5
void framebuffer_texture_image(Context& context, int dimensions, GLenum target, GLenum attachment,
                               GLenum texture_target, GLuint name, GLint level, GLint layer);
void framebuffer_texture_layer(Context& context, GLenum target, GLenum attachment, GLuint name, GLint level,
                               GLint layer);
// GL: GetFramebufferAttachmentParameteriv
void get_attachment_parameter(Context& context, GLenum target, GLenum attachment, GLenum pname, OutputValues out);
// GL: InvalidateFramebuffer -> $0, $1, $2, {}
// GL: InvalidateSubFramebuffer -> $0, $1, $2, {$5, $6, 1}
void invalidate_framebuffer(Context& context, GLenum target, GLsizei count, const GLenum* attachments,
                            const Extent& size);

// clears.cpp

// GL: ClearColor(Iu?iEXT)? -> $0...
void clear_color(Context& context, InputValues channels);
void clear_depth(Context& context, GLdouble depth);
void clear_index(Context& context, GLfloat index);
void index_mask(Context& context, GLuint mask);
void clear_stencil(Context& context, GLint stencil);
void clear(Context& context, GLbitfield mask);
// GL: ClearBuffer(f|i|ui)v
void clear_buffer(Context& context, GLenum buffer, GLint draw_buffer, InputValues values);
// GL: ClearBufferfi
void clear_depth_stencil(Context& context, GLenum buffer, GLint draw_buffer, GLfloat depth, GLint stencil);

// blit.cpp

// GL: BlitFramebuffer -> {$0, $1, $2, $3}, {$4, $5, $6, $7}, $8, $9
void blit_framebuffer(Context& context, const render::Rect& from, const render::Rect& to, GLbitfield mask,
                      GLenum filter);

}  // namespace tessera::gl
