// Transfers that convert, or that go some other way than those of formats.cpp.
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

struct Conversion {
  Named internal, format, type;
};

constexpr Conversion conversions[] = {
    {NAMED(GL_RGBA8), NAMED(GL_BGRA), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_RGBA8), NAMED(GL_BGRA), NAMED(GL_UNSIGNED_INT_8_8_8_8_REV)},
    {NAMED(GL_RGBA8), NAMED(GL_RGBA), NAMED(GL_UNSIGNED_INT_8_8_8_8)},
    {NAMED(GL_RGBA8), NAMED(GL_RGB), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_RGBA8), NAMED(GL_BGR), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_RGBA8), NAMED(GL_RED), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_RGBA8), NAMED(GL_RGB), NAMED(GL_UNSIGNED_SHORT_5_6_5)},
    {NAMED(GL_RGBA8), NAMED(GL_RGBA), NAMED(GL_UNSIGNED_SHORT)},
    {NAMED(GL_RGBA8), NAMED(GL_RGBA), NAMED(GL_FLOAT)},
    {NAMED(GL_RGBA8), NAMED(GL_RGB), NAMED(GL_FLOAT)},
    {NAMED(GL_RGB8), NAMED(GL_RGBA), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_RGBA16F), NAMED(GL_RGBA), NAMED(GL_FLOAT)},
    {NAMED(GL_RGBA16F), NAMED(GL_RGBA), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_RGBA32F), NAMED(GL_RGBA), NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_R11F_G11F_B10F), NAMED(GL_RGB), NAMED(GL_FLOAT)},
    {NAMED(GL_DEPTH_COMPONENT24), NAMED(GL_DEPTH_COMPONENT), NAMED(GL_FLOAT)},
    {NAMED(GL_DEPTH24_STENCIL8), NAMED(GL_DEPTH_COMPONENT), NAMED(GL_FLOAT)},
    {NAMED(GL_DEPTH24_STENCIL8), NAMED(GL_DEPTH_COMPONENT), NAMED(GL_UNSIGNED_SHORT)},
};

void add_conversion(Catalog& catalog, const Conversion& row) {
  const std::string name = std::string(row.internal.name) + "," + row.format.name + "," + row.type.name;
  const TextureFormat stored = texture_format(row.internal.value);
  TextureFormat converting = stored;
  converting.pixels = {row.format.value, row.type.value};
  const PixelKind kind = converting.pixels;
  catalog.add("convert_upload", name, Needs::desktop, [=](const Stage& stage) -> Trial {
    const GLuint texture = make_empty_texture(stored, stage.size);
    return {[=, pixels = make_pixels(kind, stage.size)](int) { upload_texels(converting, stage.size, pixels); },
            [=] { show_texture(stored, texture); }};
  });
  catalog.add("convert_read", name, Needs::desktop, [=](const Stage& stage) -> Trial {
    attach(GL_READ_FRAMEBUFFER, stored, make_texture(stored, stage.size));
    const auto pixels = std::make_shared<Bytes>(make_pixels(kind, stage.size).size());
    return {
        [=](int) { glReadPixels(0, 0, stage.size.width, stage.size.height, kind.format, kind.type, pixels->data()); },
        [=] { show_pixels(stored, kind, stage.size, pixels->data()); }};
  });
}

// Each has `texture` bound, `source` to read from and the window to draw to, all of one size.
struct Scene {
  int width, height;
  GLuint texture, buffer;
  Bytes pixels;
};

struct Route {
  const char* name;
  Needs needs;
  bool ends_in_texture;
  void (*step)(Scene& scene);
};

void upload(const Scene& scene, const void* pixels) {
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, scene.width, scene.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void blit_to_window(const Scene& scene, float left, float bottom, float right, float top, GLenum filter) {
  const auto x = [&](float share) { return static_cast<int>(share * static_cast<float>(scene.width)); };
  const auto y = [&](float share) { return static_cast<int>(share * static_cast<float>(scene.height)); };
  glBlitFramebuffer(0, 0, scene.width, scene.height, x(left), y(bottom), x(right), y(top), GL_COLOR_BUFFER_BIT, filter);
}

constexpr Route routes[] = {
    {"define", Needs::any, true,
     [](Scene& s) {
       glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, s.width, s.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels.data());
     }},
    {"new_texture", Needs::any, true,
     [](Scene& s) {
       glDeleteTextures(1, &s.texture);
       glGenTextures(1, &s.texture);
       glBindTexture(GL_TEXTURE_2D, s.texture);
       glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, s.width, s.height);
       upload(s, s.pixels.data());
     }},
    {"upload_rows", Needs::any, true,
     [](Scene& s) {
       for (int y = 0; y < s.height; ++y)
         glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, s.width, 1, GL_RGBA, GL_UNSIGNED_BYTE, &s.pixels[4 * y * s.width]);
     }},
    {"upload_from_buffer", Needs::any, true,
     [](Scene& s) {
       glBindBuffer(GL_PIXEL_UNPACK_BUFFER, s.buffer);
       upload(s, nullptr);
       glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
     }},
    {"upload_between_draws", Needs::any, false,
     [](Scene& s) {
       for (int i = 0; i < 4; ++i) {
         glTexSubImage2D(GL_TEXTURE_2D, 0, i, i, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels.data());
         draw_sheets(1, i);
       }
     }},
    {"read_into_buffer", Needs::any, false,
     [](Scene& s) {
       glBindBuffer(GL_PIXEL_PACK_BUFFER, s.buffer);
       glReadPixels(0, 0, s.width, s.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
       require(glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, std::ssize(s.pixels), GL_MAP_READ_BIT), "cannot map");
       glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
     }},
    {"read_single_pixels", Needs::any, false,
     [](Scene& s) {
       for (int i = 0; i < s.height; ++i) glReadPixels(i, i, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels.data());
     }},
    {"get_texture", Needs::desktop, true,
     [](Scene& s) { glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels.data()); }},
    {"copy_and_define", Needs::any, true,
     [](Scene& s) { glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, s.width, s.height, 0); }},
    {"clear_texture", Needs::desktop, true,
     [](Scene& s) {
       glClearTexSubImage(s.texture, 0, 1, 1, 0, s.width - 2, s.height - 2, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          s.pixels.data());
     }},
    {"blit_plain", Needs::any, false, [](Scene& s) { blit_to_window(s, 0, 0, 1, 1, GL_NEAREST); }},
    {"blit_flipped", Needs::any, false, [](Scene& s) { blit_to_window(s, 0, 1, 1, 0, GL_NEAREST); }},
    {"blit_mirrored", Needs::any, false, [](Scene& s) { blit_to_window(s, 1, 0, 0, 1, GL_NEAREST); }},
    {"blit_shrunk", Needs::any, false, [](Scene& s) { blit_to_window(s, 0, 0, 0.5f, 0.5f, GL_LINEAR); }},
    {"blit_zoomed", Needs::any, false, [](Scene& s) { blit_to_window(s, -1, -1, 2, 2, GL_NEAREST); }},
};

Trial route_trial(const Route& route, const Stage& stage) {
  const TextureFormat format = texture_format(GL_RGBA8);
  attach(GL_READ_FRAMEBUFFER, format, make_texture(format, stage.size));
  const Bytes pixels = make_pixels(rgba8_pixels, stage.size);
  const auto scene = std::make_shared<Scene>(Scene{stage.size.width, stage.size.height, generate(glGenTextures),
                                                   make_buffer(GL_COPY_READ_BUFFER, pixels), pixels});
  glBindTexture(GL_TEXTURE_2D, scene->texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, scene->width, scene->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  use_texture_program(format, "texture(image, uv)");
  return {[=](int) { route.step(*scene); },
          [=] {
            if (route.ends_in_texture) show_texture(format, scene->texture);
          }};
}

Trial resolve_trial(const TextureFormat& format, const Stage& stage) {
  const GLuint to = make_empty_texture(format, stage.size);
  make_multisample_framebuffer(format.is_color() ? format.internal : GL_RGBA8, 4, stage.size);
  glEnable(GL_DEPTH_TEST);
  use_sheet_program(fragment_shader("colour = tint;"));
  sheets_trial(3).step(0);
  attach(GL_DRAW_FRAMEBUFFER, format, to);
  return {[=](int) {
            blit(stage.size, stage.size, format.is_color() ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT, GL_NEAREST);
          },
          [=] { show_texture(format, to); }};
}

}  // namespace

void add_transfer_cases(Catalog& catalog) {
  for (const Conversion& conversion : conversions) add_conversion(catalog, conversion);
  for (const Route& route : routes)
    catalog.add("transfer", route.name, route.needs, [&](const Stage& stage) { return route_trial(route, stage); });
  for (const GLenum internal : {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_R11F_G11F_B10F, GL_DEPTH24_STENCIL8}) {
    const TextureFormat format = texture_format(internal);
    catalog.add("resolve", format.name, Needs::any, [=](const Stage& stage) { return resolve_trial(format, stage); });
  }
}

}  // namespace tessera::sweep
