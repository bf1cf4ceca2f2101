#pragma once

#include <optional>
#include <utility>

#include "gl/pixels/box.h"
#include "gl/texture/parameter_form.h"
#include "gl/texture/texture_choice.h"
#include "gl/values.h"

namespace tessera::gl {

// Names and bindings: bindings.cpp.

// GL: GenTextures(EXT)?
void gen_textures(Context& context, GLsizei count, GLuint* names);
void create_textures(Context& context, GLenum target, GLsizei count, GLuint* names);
// GL: DeleteTextures(EXT)?
void delete_textures(Context& context, GLsizei count, const GLuint* names);
// GL: IsTexture(EXT)?
GLboolean is_texture(Context& context, GLuint name);
void active_texture(Context& context, GLenum unit);
void bind_texture(Context& context, GLenum target, GLuint name);
// GL: BindMultiTextureEXT
void bind_multi_texture(Context& context, GLenum unit, GLenum target, GLuint name);
void bind_texture_unit(Context& context, GLuint unit, GLuint name);
void bind_textures(Context& context, GLuint first, GLsizei count, const GLuint* names);
// GL: (Gen|Create)Samplers
void gen_samplers(Context& context, GLsizei count, GLuint* names);
void delete_samplers(Context& context, GLsizei count, const GLuint* names);
GLboolean is_sampler(Context& context, GLuint name);
void bind_sampler(Context& context, GLuint unit, GLuint name);
void bind_samplers(Context& context, GLuint first, GLsizei count, const GLuint* names);
// GL: TextureBarrier(NV)?
void texture_barrier(Context& context);

// image_units.cpp
void bind_image_texture(Context& context, GLuint unit, GLuint name, GLint level, GLboolean is_layered, GLint layer,
                        GLenum access, GLenum format);
void bind_image_textures(Context& context, GLuint first, GLsizei count, const GLuint* names);

// Parameters: parameters.cpp.

// GL: (Tex|Texture|MultiTex)Parameter[if](EXT)? -> ${texture texunit target}, $pname, $-1..., ParameterForm::scalar
// GL: (Tex|Texture|MultiTex)Parameter[if]v(EXT)? -> ${texture texunit target}, $pname, $-1, ParameterForm::vector
// GL: (Tex|Texture|MultiTex)ParameterIu?iv(EXT)? -> ${texture texunit target}, $pname, $-1, ParameterForm::pure_integer
// GL: TexParameterx -> ${target}, $pname, Fixed{$-1...}, ParameterForm::scalar
// GL: TexParameterxv -> ${target}, $pname, Fixed{$-1}, ParameterForm::vector
void tex_parameter(Context& context, const TextureChoice& choice, GLenum pname, InputValues values, ParameterForm form);
// GL: Get(Tex|Texture|MultiTex)Parameter[if]v(EXT)? -> ${texture texunit target}, $pname, $-1, ParameterForm::vector
// GL: Get(Tex|Texture|MultiTex)ParameterIu?iv(EXT)? ->
//     ${texture texunit target}, $pname, $-1, ParameterForm::pure_integer
// GL: GetTexParameterxv -> ${target}, $pname, Fixed{$-1}, ParameterForm::vector
void get_tex_parameter(Context& context, const TextureChoice& choice, GLenum pname, OutputValues out,
                       ParameterForm form);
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

// GL: (Tex|Texture|MultiTex)Image([123])D(EXT|OES)? -> \2, ${texture texunit target}, $level, $internalformat,
//     {$width, $height|1, $depth|1}, $border, {$format, $type, $pixels}
void tex_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, GLenum internal_format,
               const Extent& size, GLint border, const PixelArguments& pixels);
// GL: Compressed(Tex|Texture|MultiTex)Image([123])D(EXT)? -> \2, ${texture texunit target}, $level, $internalformat,
//     {$width, $height|1, $depth|1}, $border, $imageSize, $-1
void compressed_tex_image(Context& context, int dimensions, const TextureChoice& choice, GLint level,
                          GLenum internal_format, const Extent& size, GLint border, GLsizei image_size,
                          const void* data);
// GL: Copy(Tex|Texture|MultiTex)Image([12])D(EXT)? -> \2, ${texture texunit target}, $level, $internalformat,
//     {$x, $y, 0, {$width, $height|1, 1}}, $border
void copy_tex_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, GLenum internal_format,
                    const Box& source, GLint border);
// GL: (Tex|Texture)Storage([123])D(EXT)? -> \2, ${texture target}, $levels, $internalformat,
//     {$width, $height|1, $depth|1}
void tex_storage(Context& context, int dimensions, const TextureChoice& choice, GLsizei levels, GLenum internal_format,
                 const Extent& size);
// GL: TexImage([23])DMultisample -> \1, ${target}, $samples, $internalformat, {$width, $height, $depth|1}, $-1, false
// GL: (Tex|Texture)Storage([23])DMultisample(EXT)? -> \2, ${texture target}, $samples, $internalformat,
//     {$width, $height, $depth|1}, $-1, true
void tex_image_multisample(Context& context, int dimensions, const TextureChoice& choice, GLsizei samples,
                           GLenum internal_format, const Extent& size, bool fixed_sample_locations, bool is_immutable);

// Commands that give a texture the storage of something else: shared_storage.cpp.

// GL: TextureView -> $0, $1, $2, $3, {$4, $5, $6, $7}
void texture_view(Context& context, GLuint name, GLenum target, GLuint original, GLenum internal_format,
                  const ViewRange& range);
// GL: EGLImageTargetTexture2DOES
void import_texture_image(Context& context, GLenum target, const void* handle);
// GL: EGLImageTarget(Tex|Texture)StorageEXT -> ${texture target}, $-2, $-1
void import_texture_storage(Context& context, const TextureChoice& choice, const void* handle, const GLint* attributes);
// GL: (Tex|Texture|MultiTex)Buffer(EXT)? -> ${texture texunit target}, $internalformat, $buffer, {}
// GL: (Tex|Texture)BufferRange(EXT)? -> ${texture target}, $internalformat, $buffer, {{$offset, $size}}
void tex_buffer(Context& context, const TextureChoice& choice, GLenum internal_format, GLuint buffer,
                std::optional<std::pair<GLintptr, GLsizeiptr>> range);

// Commands that change or read the texels of an image: contents.cpp.

// GL: (Tex|Texture|MultiTex)SubImage([123])D(EXT)? -> \2, ${texture texunit target}, $level,
//     {$xoffset, $yoffset|0, $zoffset|0, {$width, $height|1, $depth|1}}, {$format, $type, $pixels}
void tex_sub_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, const Box& box,
                   const PixelArguments& pixels);
// GL: Compressed(Tex|Texture|MultiTex)SubImage([123])D(EXT)? -> \2, ${texture texunit target}, $level,
//     {$xoffset, $yoffset|0, $zoffset|0, {$width, $height|1, $depth|1}}, $format, $imageSize, $-1
void compressed_tex_sub_image(Context& context, int dimensions, const TextureChoice& choice, GLint level,
                              const Box& box, GLenum format, GLsizei image_size, const void* data);
// GL: Copy(Tex|Texture|MultiTex)SubImage([123])D(EXT)? -> \2, ${texture texunit target}, $level,
//     {$xoffset, $yoffset|0, $zoffset|0, {$width, $height|1, 1}}, $x, $y
void copy_tex_sub_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, const Box& box,
                        GLint x, GLint y);
// With no `part`, these two read the whole level.
// GL: Getn?(Tex|Texture|MultiTex)Image(ARB|EXT)? -> ${texture texunit target}, $level, {},
//     {$format, $type, {$-1, $bufSize|INT64_MAX}}
// GL: GetTextureSubImage -> ${texture}, $level, Box{$2, $3, $4, {$5, $6, $7}}, {$format, $type, {$-1, $bufSize}}
void get_tex_image(Context& context, const TextureChoice& choice, GLint level, const std::optional<Box>& part,
                   const PixelArguments& pixels);
// GL: Getn?Compressed(Tex|Texture|MultiTex)Image(ARB|EXT)? -> ${texture texunit target}, $level|$lod, {},
//     {$-1, $bufSize|INT64_MAX}
// GL: GetCompressedTextureSubImage -> ${texture}, $level, Box{$2, $3, $4, {$5, $6, $7}}, {$-1, $bufSize}
void get_compressed_tex_image(Context& context, const TextureChoice& choice, GLint level,
                              const std::optional<Box>& part, ClientMemory data);
// GL: ClearTexImage -> $0, $1, {}, {$2, $3, $4}
// GL: ClearTexSubImage -> $0, $1, Box{$2, $3, $4, {$5, $6, $7}}, {$8, $9, $10}
void clear_tex_image(Context& context, GLuint name, GLint level, const std::optional<Box>& part,
                     const PixelArguments& pixel);
void invalidate_tex_image(Context& context, GLuint name, GLint level);
// GL: InvalidateTexSubImage -> $0, $1, {$2, $3, $4, {$5, $6, $7}}
void invalidate_tex_sub_image(Context& context, GLuint name, GLint level, const Box& box);

// copy_image.cpp

// One side of glCopyImageSubData.
struct CopyEnd {
  GLuint name;
  GLenum target;
  GLint level;
  GLint x, y, z;
};
// NV_copy_image came before the classes of compatible formats.
enum class CopyFormats : bool { compatible, identical };
// GL: CopyImageSubData -> {$0, $1, $2, $3, $4, $5}, {$6, $7, $8, $9, $10, $11}, {$12, $13, $14},
//     CopyFormats::compatible
// GL: CopyImageSubDataNV -> {$0, $1, $2, $3, $4, $5}, {$6, $7, $8, $9, $10, $11}, {$12, $13, $14},
//     CopyFormats::identical
void copy_image_sub_data(Context& context, const CopyEnd& from, const CopyEnd& to, const Extent& size,
                         CopyFormats formats);

// mipmaps.cpp

// GL: Generate(Texture|MultiTex)?Mipmap(EXT)? -> ${texture texunit target}
void generate_mipmap(Context& context, const TextureChoice& choice);

// image_queries.cpp

// GL: Get(Tex|Texture|MultiTex)LevelParameter[if]v(EXT)? -> ${texture texunit target}, $level, $pname, $-1
void get_tex_level_parameter(Context& context, const TextureChoice& choice, GLint level, GLenum pname,
                             OutputValues out);

// format_queries.cpp

// GL: GetInternalformati(64)?v
void get_internal_format(Context& context, GLenum target, GLenum internal_format, GLenum pname, GLsizei count,
                         OutputValues out);

}  // namespace tessera::gl
