#include "bench/sweep/drawing.h"

#include <algorithm>
#include <bit>

#include "cli/kit/program.h"

namespace tessera::sweep {
namespace {

constexpr const char* es_precisions = R"(
precision highp float; precision highp int; precision highp sampler2D; precision highp isampler2D;
precision highp usampler2D; precision highp sampler3D; precision highp sampler2DArray; precision highp samplerCube;
precision highp samplerCubeArray; precision highp sampler2DShadow; precision highp samplerBuffer;
precision highp sampler2DMS; precision highp sampler2DMSArray; precision highp image2D;
)";

constexpr const char* sheet_shader = R"(
layout(location = 0) uniform float drift;
out vec2 uv;
out vec4 tint;
void main() {
  int corner = gl_VertexID % 6;
  float sheet = float(gl_VertexID / 6);
  vec2 at = vec2(0x32 >> corner & 1, 0x2c >> corner & 1), centred = 2.0 * at - 1.0;
  mat2 turned = mat2(1.0, 0.21 * sheet, -0.13 * sheet, 1.0) * (1.0 - 0.07 * sheet);
  float depth = dot(centred, vec2(0.31 - 0.27 * sheet, 0.11 * sheet)) + drift;
  gl_Position = vec4(turned * centred, depth, 1.0);
  uv = at + drift;
  tint = vec4(at, 0.9 - 0.3 * sheet, 0.2 + 0.3 * (at.x + at.y));
})";

bool is_es() {
  return std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION))).starts_with("OpenGL ES");
}

std::string source_of(const Shader& shader) {
  std::string source = is_es() ? "#version 320 es\n" : "#version 430\n";
  if (shader.extension) source += "#extension " + std::string(shader.extension) + " : require\n";
  return source + (is_es() ? es_precisions : "") + shader.text;
}

void require_complete(GLenum target) {
  require(glCheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE, "the framebuffer is not complete");
}

}  // namespace

GLuint use_program(const std::vector<Shader>& shaders, const char* captured) {
  const GLuint program = glCreateProgram();
  for (const Shader& shader : shaders) kit::attach_shader(program, shader.stage, source_of(shader));
  if (captured) glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  kit::link_program(program);
  glUseProgram(program);
  return program;
}

Shader fragment_shader(std::string_view body, std::string_view declarations, std::string_view colour_type) {
  std::string text = "in vec2 uv; in vec4 tint; layout(location = 0) out ";
  for (const std::string_view piece : {colour_type, {" colour;\n"}, declarations, {"\nvoid main() {\n"}, body, {"\n}"}})
    text += piece;
  return {GL_FRAGMENT_SHADER, text};
}

GLuint use_sheet_program(const Shader& fragment) {
  glBindVertexArray(generate(glGenVertexArrays));
  return use_program({{GL_VERTEX_SHADER, sheet_shader}, fragment});
}

void draw_sheets(int count, int turn) {
  glUniform1f(0, static_cast<float>(turn % 64) / 4096);
  glDrawArrays(GL_TRIANGLES, 0, 6 * count);
}

Trial sheets_trial(int count) {
  return {[=](int turn) {
    glClear(all_buffers);
    draw_sheets(count, turn);
  }};
}

GLuint make_buffer(GLenum target, const void* data, size_t bytes, GLenum usage) {
  const GLuint buffer = generate(glGenBuffers);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(bytes), data, usage);
  return buffer;
}

GLuint make_empty_texture(const TextureFormat& format, Size size, bool has_mipmaps) {
  const GLuint texture = generate(glGenTextures);
  const int levels = has_mipmaps ? std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))) : 1;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, levels, format.internal, size.width, size.height);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

GLuint make_texture(const TextureFormat& format, Size size, bool has_mipmaps) {
  const GLuint texture = make_empty_texture(format, size, has_mipmaps);
  upload_texels(format, size, make_texels(format, size));
  if (has_mipmaps) glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

Bytes make_texels(const TextureFormat& format, Size size) {
  return format.is_compressed() ? make_blocks(format, size) : make_pixels(format.pixels, size);
}

void upload_texels(const TextureFormat& format, Size size, const Bytes& texels) {
  if (format.is_compressed()) {
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, format.internal,
                              static_cast<GLsizei>(texels.size()), texels.data());
  } else {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, format.pixels.format, format.pixels.type,
                    texels.data());
  }
}

GLuint attach(GLenum target, const TextureFormat& format, GLuint texture) {
  const GLuint framebuffer = generate(glGenFramebuffers);
  glBindFramebuffer(target, framebuffer);
  if (format.is_color()) glFramebufferTexture(target, GL_COLOR_ATTACHMENT0, texture, 0);
  if (format.has_depth) glFramebufferTexture(target, GL_DEPTH_ATTACHMENT, texture, 0);
  if (format.has_stencil) glFramebufferTexture(target, GL_STENCIL_ATTACHMENT, texture, 0);
  require_complete(target);
  return framebuffer;
}

GLuint make_multisample_framebuffer(GLenum internal, int samples, Size size) {
  const GLuint framebuffer = generate(glGenFramebuffers);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (const GLenum attachment : {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT}) {
    const GLuint renderbuffer = generate(glGenRenderbuffers);
    const GLenum format = attachment == GL_COLOR_ATTACHMENT0 ? internal : GL_DEPTH24_STENCIL8;
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
  }
  require_complete(GL_FRAMEBUFFER);
  return framebuffer;
}

void blit(Size from, Size to, GLbitfield mask, GLenum filter) {
  glBlitFramebuffer(0, 0, from.width, from.height, 0, 0, to.width, to.height, mask, filter);
}

void use_texture_program(const TextureFormat& format, std::string_view lookup) {
  const std::string prefix = format.prefix;
  // Only the first channel of depth and stencil is the same in every API.
  const std::string texel = std::string(lookup) + (format.is_color() ? "" : ".xxxx");
  const std::string colour = format.is_integer() ? "vec4(ivec4(" + texel + ") & 127) / 127.0" : texel;
  use_sheet_program(fragment_shader("colour = " + colour + ";", "uniform " + prefix + "sampler2D image;"));
}

void show_texture(const TextureFormat& format, GLuint texture, int level) {
  for (const GLenum test : {GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST}) glDisable(test);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  if (!is_es()) glDisable(GL_FRAMEBUFFER_SRGB);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level);
  use_texture_program(format, "texelFetch(image, ivec2(uv * vec2(textureSize(image, 0)) + 0.001), 0)");
  draw_sheets(1, 0);
}

void show_pixels(const TextureFormat& format, PixelKind kind, Size size, const void* pixels) {
  const GLuint texture = make_empty_texture(format, size);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, kind.format, kind.type, pixels);
  show_texture(format, texture);
}

void show_buffer(GLuint buffer, Size size) {
  GLint bytes = 0;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  glGetBufferParameteriv(GL_PIXEL_UNPACK_BUFFER, GL_BUFFER_SIZE, &bytes);
  const int width = std::min(size.width, bytes / 4);
  show_pixels(texture_format(GL_RGBA8), rgba8_pixels, {width, std::min(size.height, bytes / 4 / width)}, nullptr);
}

}  // namespace tessera::sweep
