// What can be done with a texture, for each format.
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

// A little turned, so that no lookup is a plain copy.
constexpr const char* filtered_lookup = "texture(image, mat2(0.9, 0.1, -0.1, 0.9) * uv + vec2(0.1003, 0.0002))";

GLbitfield buffers_of(const TextureFormat& format) {
  if (format.is_color()) return GL_COLOR_BUFFER_BIT;
  return (format.has_depth ? GL_DEPTH_BUFFER_BIT : 0) | (format.has_stencil ? GL_STENCIL_BUFFER_BIT : 0);
}

void copy_image(GLuint from, GLuint to, Size size) {
  glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0, size.width, size.height, 1);
}

Trial upload(const TextureFormat& format, const Stage& stage) {
  const GLuint texture = make_empty_texture(format, stage.size);
  // A driver may leave blocks undecoded until they are used.
  if (format.is_compressed()) use_texture_program(format, filtered_lookup);
  return {[=, texels = make_texels(format, stage.size)](int turn) {
            upload_texels(format, stage.size, texels);
            if (format.is_compressed()) draw_sheets(1, turn);
          },
          [=] { show_texture(format, texture); }};
}

Trial encode(const TextureFormat& format, const Stage& stage) {
  const GLuint texture = make_empty_texture(format, stage.size);
  return {[=, rgba8 = texture_format(GL_RGBA8), pixels = make_pixels(rgba8_pixels, stage.size)](int) {
            upload_texels(rgba8, stage.size, pixels);
          },
          [=] { show_texture(format, texture); }};
}

Trial read(const TextureFormat& format, const Stage& stage) {
  const GLuint texture = make_texture(format, stage.size);
  if (format.is_renderable) attach(GL_READ_FRAMEBUFFER, format, texture);
  const TextureFormat result = format.is_compressed() ? texture_format(GL_RGBA8) : format;
  const PixelKind kind = result.pixels;
  const auto pixels = std::make_shared<Bytes>(make_texels(result, stage.size).size());
  return {[=](int) {
            if (format.is_renderable)
              return glReadPixels(0, 0, stage.size.width, stage.size.height, kind.format, kind.type, pixels->data());
            glGetTexImage(GL_TEXTURE_2D, 0, kind.format, kind.type, pixels->data());
          },
          [=] { show_pixels(result, kind, stage.size, pixels->data()); }};
}

Trial copy(const TextureFormat& format, const Stage& stage) {
  const GLuint from = make_texture(format, stage.size), to = make_empty_texture(format, stage.size);
  return {[=](int) { copy_image(from, to, stage.size); }, [=] { show_texture(format, to); }};
}

Trial copy_from_framebuffer(const TextureFormat& format, const Stage& stage) {
  attach(GL_READ_FRAMEBUFFER, format, make_texture(format, stage.size));
  const GLuint to = make_empty_texture(format, stage.size);
  return {[=](int) { glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, stage.size.width, stage.size.height); },
          [=] { show_texture(format, to); }};
}

Trial stretch(const TextureFormat& format, const Stage& stage) {
  const Size source = {stage.size.width * 3 / 4 | 1, stage.size.height * 3 / 4 | 1};
  const GLuint to = make_empty_texture(format, stage.size);
  attach(GL_READ_FRAMEBUFFER, format, make_texture(format, source));
  attach(GL_DRAW_FRAMEBUFFER, format, to);
  return {[=](int) { blit(source, stage.size, buffers_of(format), format.is_filterable() ? GL_LINEAR : GL_NEAREST); },
          [=] { show_texture(format, to); }};
}

// A driver may only note a clear, so the result is copied out.
Trial clear(const TextureFormat& format, const Stage& stage) {
  const GLuint cleared = make_empty_texture(format, stage.size), to = make_empty_texture(format, stage.size);
  attach(GL_FRAMEBUFFER, format, cleared);
  return {[=](int turn) {
            const GLint integers[] = {turn % 64, 2, 3, 1};
            const GLfloat floats[] = {static_cast<float>(turn % 64) / 64, 0.4f, 0.8f, 1};
            if (!format.is_color()) {
              glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.8f - floats[0] / 2, 40 + integers[0]);
            } else if (*format.prefix == 'i') {
              glClearBufferiv(GL_COLOR, 0, integers);
            } else if (*format.prefix == 'u') {
              glClearBufferuiv(GL_COLOR, 0, reinterpret_cast<const GLuint*>(integers));
            } else {
              glClearBufferfv(GL_COLOR, 0, floats);
            }
            copy_image(cleared, to, stage.size);
          },
          [=] { show_texture(format, to); }};
}

Trial mipmaps(const TextureFormat& format, const Stage& stage) {
  const GLuint texture = make_texture(format, stage.size, true);
  return {[](int) { glGenerateMipmap(GL_TEXTURE_2D); }, [=] { show_texture(format, texture, 1); }};
}

Trial sample(const TextureFormat& format, const Stage& stage) {
  make_texture(format, stage.size);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTexParameteri(GL_TEXTURE_2D, filter, format.is_filterable() ? GL_LINEAR : GL_NEAREST);
  }
  use_texture_program(format, filtered_lookup);
  return {[](int turn) { draw_sheets(1, turn); }};
}

Trial render(const TextureFormat& format, const Stage& stage) {
  const GLuint texture = make_texture(format, stage.size);
  attach(GL_FRAMEBUFFER, format, texture);
  if (format.is_srgb && stage.profile != Profile::es) glEnable(GL_FRAMEBUFFER_SRGB);
  const std::string type = format.is_color() ? format.prefix + std::string("vec4") : "vec4";
  use_sheet_program(fragment_shader(
      "colour = " + type + (format.is_integer() ? "(tint * vec4(99, 99, 99, 3));" : "(tint);"), "", type));
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
  return {format.is_color() ? [](int turn) { draw_sheets(1, turn); } : sheets_trial(3).step,
          [=] { show_texture(format, texture); }};
}

// OpenGL ES promises only these.
bool is_readable_in_es(const TextureFormat& format) {
  return format.internal == GL_RGBA8 || format.internal == GL_RGBA32F || format.internal == GL_RGBA32I ||
         format.internal == GL_RGBA32UI;
}

}  // namespace

void add_format_cases(Catalog& catalog) {
  const bool is_es = catalog.profile() == Profile::es;
  for (const TextureFormat& format : texture_formats(catalog.profile())) {
    const auto add = [&](std::string group, Trial (*set_up)(const TextureFormat&, const Stage&), bool applies) {
      if (format.is_compressed()) group += "_compressed";
      if (applies)
        catalog.add(group, format.name, Needs::any, [=](const Stage& stage) { return set_up(format, stage); });
    };
    add("upload", upload, true);
    add("encode", encode, format.is_compressed() && format.is_encodable && !is_es);
    add("read", read, !is_es || is_readable_in_es(format));
    add("copy", copy, true);
    add("copy_framebuffer", copy_from_framebuffer,
        format.is_renderable && (format.is_color() || (format.has_depth && !is_es)));
    add("blit", stretch, format.is_renderable);
    add("clear", clear, format.is_renderable);
    add("mipmaps", mipmaps, format.is_filterable() && !format.is_compressed() && (format.is_renderable || !is_es));
    add("sample", sample, true);
    add("render", render, format.is_renderable);
  }
}

}  // namespace tessera::sweep
