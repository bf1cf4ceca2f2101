#pragma once

#include "gl/framebuffer/framebuffer_choice.h"
#include "gl/pixels/box.h"
#include "gl/values.h"
#include "render/rect.h"

namespace tessera::gl {

// renderbuffers.cpp
void gen_renderbuffers(Context& context, GLsizei count, GLuint* names);
void create_renderbuffers(Context& context, GLsizei count, GLuint* names);
void delete_renderbuffers(Context& context, GLsizei count, const GLuint* names);
GLboolean is_renderbuffer(Context& context, GLuint name);
// GL: BindRenderbuffer(EXT)?
void bind_renderbuffer(Context& context, GLenum target, GLuint name);
// GL: (Named)?RenderbufferStorage(Multisample)?(EXT)? -> ${renderbuffer target is_ext}, $samples|0, $internalformat,
//     {$width, $height, 1}
// GL: RenderbufferStorageMultisampleEXT -> ${target is_ext}, $samples, $internalformat, {$width, $height, 1}
void renderbuffer_storage(Context& context, const RenderbufferChoice& choice, GLsizei samples, GLenum internal_format,
                          const Extent& size);
// GL: EGLImageTargetRenderbufferStorageOES
void import_renderbuffer_image(Context& context, GLenum target, const void* handle);
// GL: Get(Named)?RenderbufferParameteriv(EXT)? -> ${renderbuffer target is_ext}, $1, $2
void get_renderbuffer_parameter(Context& context, const RenderbufferChoice& choice, GLenum pname, OutputValues out);

// framebuffers.cpp
void gen_framebuffers(Context& context, GLsizei count, GLuint* names);
void create_framebuffers(Context& context, GLsizei count, GLuint* names);
void delete_framebuffers(Context& context, GLsizei count, const GLuint* names);
GLboolean is_framebuffer(Context& context, GLuint name);
// GL: BindFramebuffer(EXT)?
void bind_framebuffer(Context& context, GLenum target, GLuint name);
// GL: Check(Named)?FramebufferStatus(EXT)? -> ${framebuffer target is_ext}
GLenum check_framebuffer_status(Context& context, const FramebufferChoice& choice);
// GL: (Named)?FramebufferParameteri(EXT)? -> ${framebuffer target is_ext}, $1, $2
void framebuffer_parameter(Context& context, const FramebufferChoice& choice, GLenum pname, GLint value);
// GL: Get(Named)?FramebufferParameteriv(EXT)? -> ${framebuffer target is_ext}, $1, $2
void get_framebuffer_parameter(Context& context, const FramebufferChoice& choice, GLenum pname, OutputValues out);

// color_buffers.cpp

// GL: ((Named)?Framebuffer)?DrawBuffer(EXT)? -> ${framebuffer is_ext}, $-1
void draw_buffer(Context& context, const FramebufferChoice& choice, GLenum buffer);
// GL: ((Named)?Framebuffer)?DrawBuffers(EXT)? -> ${framebuffer is_ext}, $-2, $-1
void draw_buffers(Context& context, const FramebufferChoice& choice, GLsizei count, const GLenum* buffers);
// GL: ((Named)?Framebuffer)?ReadBuffer(EXT)? -> ${framebuffer is_ext}, $-1
void read_buffer(Context& context, const FramebufferChoice& choice, GLenum buffer);

// sample_locations.cpp

// GL: (Named)?FramebufferSampleLocationsfv(ARB|NV) -> ${framebuffer target}, $1, $2, $3
void set_sample_locations(Context& context, const FramebufferChoice& choice, GLuint start, GLsizei count,
                          const GLfloat* values);
// GL: EvaluateDepthValuesARB|ResolveDepthValuesNV
void evaluate_depth_values(Context& context);
// GL: GetMultisamplefv
void get_multisample(Context& context, GLenum pname, GLuint index, OutputValues out);

// attachments.cpp

// GL: (Named)?FramebufferRenderbuffer(EXT)? -> ${framebuffer target is_ext}, $1, $2, $3
void framebuffer_renderbuffer(Context& context, const FramebufferChoice& choice, GLenum attachment,
                              GLenum renderbuffer_target, GLuint name);
// GL: (Named)?FramebufferTexture(EXT)? -> ${framebuffer target is_ext}, $1, $2, $3
void framebuffer_texture(Context& context, const FramebufferChoice& choice, GLenum attachment, GLuint name,
                         GLint level);
// GL: (Named)?FramebufferTexture([123])D(EXT|MultisampleEXT)? -> \2, ${framebuffer target is_ext}, $1, $2, $3, $4,
//     $zoffset|0, $samples|0
void framebuffer_texture_image(Context& context, int dimensions, const FramebufferChoice& choice, GLenum attachment,
                               GLenum texture_target, GLuint name, GLint level, GLint layer, GLsizei samples);
// GL: (Named)?FramebufferTextureLayer(EXT)? -> ${framebuffer target is_ext}, $1, $2, $3, $4
void framebuffer_texture_layer(Context& context, const FramebufferChoice& choice, GLenum attachment, GLuint name,
                               GLint level, GLint layer);
// GL: Invalidate(Sub)?Framebuffer|InvalidateNamedFramebuffer(Sub)?Data|DiscardFramebufferEXT ->
//     ${framebuffer target}, $1, $2, {$width|0, $height|0, 1}
void invalidate_framebuffer(Context& context, const FramebufferChoice& choice, GLsizei count, const GLenum* attachments,
                            const Extent& size);

// attachment_queries.cpp

// GL: Get(Named)?FramebufferAttachmentParameteriv(EXT)? -> ${framebuffer target is_ext}, $1, $2, $3
void get_attachment_parameter(Context& context, const FramebufferChoice& choice, GLenum attachment, GLenum pname,
                              OutputValues out);

// clears.cpp

// GL: ClearColor(Iu?iEXT)? -> $0...
// GL: ClearColorx -> std::array{from_fixed($0), from_fixed($1), from_fixed($2), from_fixed($3)}.data()
void clear_color(Context& context, InputValues channels);
// GL: ClearDepthf?
// GL: ClearDepthx -> from_fixed($0)
void clear_depth(Context& context, GLdouble depth);
void clear_index(Context& context, GLfloat index);
void index_mask(Context& context, GLuint mask);
void clear_stencil(Context& context, GLint stencil);
void clear(Context& context, GLbitfield mask);
// GL: Clear(Buffer|NamedFramebuffer)(f|i|ui)v -> ${framebuffer}, $-3, $-2, $-1
void clear_buffer(Context& context, const FramebufferChoice& choice, GLenum buffer, GLint draw_buffer,
                  InputValues values);
// GL: Clear(Buffer|NamedFramebuffer)fi -> ${framebuffer}, $-4, $-3, $-2, $-1
void clear_depth_stencil(Context& context, const FramebufferChoice& choice, GLenum buffer, GLint draw_buffer,
                         GLfloat depth, GLint stencil);

// blit.cpp

// GL: BlitFramebuffer -> {}, {}, {$0, $1, $2, $3}, {$4, $5, $6, $7}, $8, $9
// GL: BlitNamedFramebuffer -> {$0}, {$1}, {$2, $3, $4, $5}, {$6, $7, $8, $9}, $10, $11
void blit_framebuffer(Context& context, const FramebufferChoice& read, const FramebufferChoice& draw,
                      const render::Rect& from, const render::Rect& to, GLbitfield mask, GLenum filter);

}  // namespace tessera::gl
