#pragma once

#include "gl/pixels/box.h"
#include "gl/texture/parameter_form.h"
#include "gl/values.h"

namespace tessera::gl {

// Names and bindings: bindings.cpp.
// GL: GenTextures(EXT)?
void gen_textures(Context& context, GLsizei count, GLuint* names);
// GL: DeleteTextures(EXT)?
void delete_textures(Context& context, GLsizei count, const GLuint* names);
// GL: IsTexture(EXT)?
GLboolean is_texture(Context& context, GLuint name);
void active_texture(Context& context, GLenum unit);
void bind_texture(Context& context, GLenum target, GLuint name);
void gen_samplers(Context& context, GLsizei count, GLuint* names);
void delete_samplers(Context& context, GLsizei count, const GLuint* names);
GLboolean is_sampler(Context& context, GLuint name);
void bind_sampler(Context& context, GLuint unit, GLuint name);

// Parameters: parameters.cpp.

// GL: TexParameter[if] -> $0, $1, $2..., ParameterForm::scalar
// GL: TexParameter[if]v -> $0, $1, $2, ParameterForm::vector
// GL: TexParameterIu?iv -> $0, $1, $2, ParameterForm::pure_integer
void tex_parameter(Context& context, GLenum target, GLenum pname, InputValues values, ParameterForm form);
// GL: GetTexParameter[if]v -> $0, $1, $2, ParameterForm::vector
// GL: GetTexParameterIu?iv -> $0, $1, $2, ParameterForm::pure_integer
void get_tex_parameter(Context& context, GLenum target, GLenum pname, OutputValues out, ParameterForm form);
// GL: SamplerParameter[if] -> $0, $1, $2..., ParameterForm::scalar
// GL: SamplerParameter[if]v -> $0, $1, $2, ParameterForm::vector
// GL: SamplerParameterIu?iv -> $0, $1, $2, ParameterForm::pure_integer
void sampler_parameter(Context& context, GLuint name, GLenum pname, InputValues values, ParameterForm form);
// GL: GetSamplerParameter[if]v -> $0, $1, $2, ParameterForm::vector
// GL: GetSamplerParameterIu?iv -> $0, $1, $2, ParameterForm::pure_integer
void get_sampler_parameter(Context& context, GLuint name, GLenum pname, OutputValues out, ParameterForm form);
void prioritize_textures(Context& context, GLsizei count, const GLuint* names, const GLfloat* priorities);
// GL: AreTexturesResident(EXT)?
GLboolean are_textures_resident(Context& context, GLsizei count, const GLuint* names, GLboolean* residences);

// Commands that give images their size and format: definition.cpp.

// GL: TexImage1D -> 1, $0, $1, $2, {$3, 1, 1}, $4, {$5, $6, $7}
// GL: TexImage2D -> 2, $0, $1, $2, {$3, $4, 1}, $5, {$6, $7, $8}
// GL: TexImage3D -> 3, $0, $1, $2, {$3, $4, $5}, $6, {$7, $8, $9}
void tex_image(Context& context, int dimensions, GLenum target, GLint level, GLenum internal_format, const Extent& size,
               GLint border, const PixelArguments& pixels);
// GL: CompressedTexImage1D -> 1, $0, $1, $2, {$3, 1, 1}, $4, $5, $6
// GL: CompressedTexImage2D -> 2, $0, $1, $2, {$3, $4, 1}, $5, $6, $7
// GL: CompressedTexImage3D -> 3, $0, $1, $2, {$3, $4, $5}, $6, $7, $8
void compressed_tex_image(Context& context, int dimensions, GLenum target, GLint level, GLenum internal_format,
                          const Extent& size, GLint border, GLsizei image_size, const void* data);
// GL: CopyTexImage1D -> 1, $0, $1, $2, {$3, $4, 0, {$5, 1, 1}}, $6
// GL: CopyTexImage2D -> 2, $0, $1, $2, {$3, $4, 0, {$5, $6, 1}}, $7
void copy_tex_image(Context& context, int dimensions, GLenum target, GLint level, GLenum internal_format,
                    const Box& source, GLint border);
// GL: TexStorage1D -> 1, $0, $1, $2, {$3, 1, 1}
// GL: TexStorage2D -> 2, $0, $1, $2, {$3, $4, 1}
// GL: TexStorage3D -> 3, $0, $1, $2, {$3, $4, $5}
void tex_storage(Context& context, int dimensions, GLenum target, GLsizei levels, GLenum internal_format,
                 const Extent& size);
// GL: TexImage2DMultisample -> 2, $0, $1, $2, {$3, $4, 1}, $5, false
// GL: TexImage3DMultisample -> 3, $0, $1, $2, {$3, $4, $5}, $6, false
// GL: TexStorage2DMultisample -> 2, $0, $1, $2, {$3, $4, 1}, $5, true
// GL: TexStorage3DMultisample -> 3, $0, $1, $2, {$3, $4, $5}, $6, true
void tex_image_multisample(Context& context, int dimensions, GLenum target, GLsizei samples, GLenum internal_format,
                           const Extent& size, bool fixed_sample_locations, bool is_immutable);
// GL: EGLImageTargetTexture2DOES
void import_texture_image(Context& context, GLenum target, const void* handle);
void tex_buffer(Context& context, GLenum target, GLenum internal_format, GLuint buffer);
void tex_buffer_range(Context& context, GLenum target, GLenum internal_format, GLuint buffer, GLintptr offset,
                      GLsizeiptr size);

// Commands that change or read the texels of an image: contents.cpp.

// GL: TexSubImage1D -> 1, $0, $1, {$2, 0, 0, {$3, 1, 1}}, {$4, $5, $6}
// GL: TexSubImage2D -> 2, $0, $1, {$2, $3, 0, {$4, $5, 1}}, {$6, $7, $8}
// GL: TexSubImage3D -> 3, $0, $1, {$2, $3, $4, {$5, $6, $7}}, {$8, $9, $10}
void tex_sub_image(Context& context, int dimensions, GLenum target, GLint level, const Box& box,
                   const PixelArguments& pixels);
// GL: CompressedTexSubImage1D -> 1, $0, $1, {$2, 0, 0, {$3, 1, 1}}, $4, $5, $6
// GL: CompressedTexSubImage2D -> 2, $0, $1, {$2, $3, 0, {$4, $5, 1}}, $6, $7, $8
// GL: CompressedTexSubImage3D -> 3, $0, $1, {$2, $3, $4, {$5, $6, $7}}, $8, $9, $10
void compressed_tex_sub_image(Context& context, int dimensions, GLenum target, GLint level, const Box& box,
                              GLenum format, GLsizei image_size, const void* data);
// GL: CopyTexSubImage1D -> 1, $0, $1, {$2, 0, 0, {$5, 1, 1}}, $3, $4
// GL: CopyTexSubImage2D -> 2, $0, $1, {$2, $3, 0, {$6, $7, 1}}, $4, $5
// GL: CopyTexSubImage3D -> 3, $0, $1, {$2, $3, $4, {$7, $8, 1}}, $5, $6
void copy_tex_sub_image(Context& context, int dimensions, GLenum target, GLint level, const Box& box, GLint x, GLint y);
// GL: GetTexImage -> $0, $1, {$2, $3, $4}
void get_tex_image(Context& context, GLenum target, GLint level, const PixelArguments& pixels);
void get_compressed_tex_image(Context& context, GLenum target, GLint level, void* data);
void invalidate_tex_image(Context& context, GLuint name, GLint level);
// GL: InvalidateTexSubImage -> $0, $1, {$2, $3, $4, {$5, $6, $7}}
void invalidate_tex_sub_image(Context& context, GLuint name, GLint level, const Box& box);

// mipmaps.cpp
void generate_mipmap(Context& context, GLenum target);

// Questions about images and formats: image_queries.cpp.

// GL: GetTexLevelParameter[if]v
void get_tex_level_parameter(Context& context, GLenum target, GLint level, GLenum pname, OutputValues out);
void get_internalformativ(Context& context, GLenum target, GLenum internal_format, GLenum pname, GLsizei count,
                          GLint* values);

}  // namespace tessera::gl
