// Transfers and drawing with textures of many layers, for each target that has them.
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

constexpr int layers = 12, shown_layer = 5;
constexpr Named targets[] = {NAMED(GL_TEXTURE_3D), NAMED(GL_TEXTURE_2D_ARRAY), NAMED(GL_TEXTURE_CUBE_MAP_ARRAY)};

// `texture` is bound, and attached whole to the draw framebuffer. It and `source` start with the pixels.
struct Scene {
  GLenum target;
  int side;
  Bytes pixels;
  GLuint source = 0, texture = 0;
};

struct Work {
  const char* name;
  void (*step)(Scene& scene, int turn);
  Needs needs = Needs::any;
  int shown_level = 0;
};

void upload(const Scene& s) {
  glTexSubImage3D(s.target, 0, 0, 0, 0, s.side, s.side, layers, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels.data());
}

constexpr Work all_work[] = {
    {"upload", [](Scene& s, int) { upload(s); }},
    {"read", [](Scene& s, int) { glGetTexImage(s.target, 0, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels.data()); },
     Needs::desktop},
    {"copy",
     [](Scene& s, int) {
       glCopyImageSubData(s.source, s.target, 0, 0, 0, 0, s.texture, s.target, 0, 0, 0, 0, s.side, s.side, layers);
     }},
    {"mipmaps", [](Scene& s, int) { glGenerateMipmap(s.target); }, Needs::any, 1},
    {"render",
     [](Scene&, int turn) {
       glUniform1f(0, static_cast<float>(turn % 64) / 64);
       glClear(GL_COLOR_BUFFER_BIT);
       glDrawArrays(GL_POINTS, 0, layers);
     }},
    {"render_one_by_one",
     [](Scene& s, int turn) {
       glUniform1f(0, static_cast<float>(turn % 64) / 64);
       for (int layer = 0; layer < layers; ++layer) {
         glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, s.texture, 0, layer);
         glClear(GL_COLOR_BUFFER_BIT);
         glDrawArrays(GL_POINTS, 0, 1);
       }
     }},
};

// Each point becomes a triangle, in the layer of its own number.
void use_layering_program() {
  glBindVertexArray(generate(glGenVertexArrays));
  use_program({{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0); }"},
               {GL_GEOMETRY_SHADER, R"(
      layout(points) in; layout(triangle_strip, max_vertices = 3) out;
      layout(location = 0) uniform float drift; out vec2 uv; out vec4 tint;
      void main() {
        for (int i = 0; i < 3; ++i) {
          uv = vec2(i & 1, i >> 1);
          tint = vec4(uv, float(gl_PrimitiveIDIn) / 12.0, drift);
          gl_Position = vec4(3.1 * uv - 1.0, 0, 1);
          gl_Layer = gl_PrimitiveIDIn;
          EmitVertex();
        }
      })"},
               fragment_shader("colour = tint;")});
}

GLuint make_layered_texture(const Scene& scene) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(scene.target, texture);
  glTexStorage3D(scene.target, 3, GL_RGBA8, scene.side, scene.side, layers);
  upload(scene);
  return texture;
}

void show_layer(const Scene& scene, int level) {
  const Size size = {scene.side >> level, scene.side >> level};
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, generate(glGenFramebuffers));
  glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, scene.texture, level, shown_layer);
  blit(size, size, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

Trial layers_trial(const Work& work, GLenum target, const Stage& stage) {
  // Even, so that all drivers make the same mipmaps.
  const int side = stage.is_large ? 196 : 12;
  const auto scene = std::make_shared<Scene>(Scene{target, side, make_pixels(rgba8_pixels, {side, side * layers})});
  scene->source = make_layered_texture(*scene);
  scene->texture = make_layered_texture(*scene);
  attach(GL_DRAW_FRAMEBUFFER, texture_format(GL_RGBA8), scene->texture);
  glViewport(0, 0, side, side);
  use_layering_program();
  return {[=](int turn) { work.step(*scene, turn); }, [=] { show_layer(*scene, work.shown_level); }};
}

}  // namespace

void add_layer_cases(Catalog& catalog) {
  for (const Work& work : all_work) {
    for (const Named& target : targets) {
      catalog.add("layers", std::string(work.name) + "," + target.name, work.needs,
                  [&](const Stage& stage) { return layers_trial(work, target.value, stage); });
    }
  }
}

}  // namespace tessera::sweep
