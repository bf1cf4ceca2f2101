#include "host/scene.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <span>

namespace tessera::test {
namespace {

bool is_forked_child = false;

constexpr ShaderSource stages[] = {
    {GL_VERTEX_SHADER, "#version 430\nlayout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0, 1); }"},
    {GL_TESS_EVALUATION_SHADER, R"(#version 430
        layout(triangles, fractional_odd_spacing) in;
        out vec2 uv;
        void main() {
          uv = gl_TessCoord.xy;
          gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
        })"},
    {GL_FRAGMENT_SHADER, R"(#version 430
        #define THIRD (1.0 / 3.0)
        uniform sampler2D image;
        uniform float gain = 0.7;
        layout(binding = 0) buffer Tint { vec4 tint; };
        in vec2 uv;
        out vec4 colour;
        void main() {
          colour = texture(image, uv * 9.3) * gain + tint * THIRD;
          for (int i = 0; i < 3; ++i) colour.g += 0.1 * sin(uv.x * 40.5 + i);
        })"},
};
constexpr ShaderSource compute_stage[] = {{GL_COMPUTE_SHADER, R"(#version 430
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Tint { float tint[]; };
    void main() { tint[gl_LocalInvocationIndex] = sqrt(0.3 * gl_LocalInvocationIndex); })"}};

void run_with_program(std::span<const ShaderSource> sources, void (*run)()) {
  const GLuint program = glCreateProgram();
  for (const ShaderSource& source : sources) {
    const GLuint shader = compile_shader(source.stage, source.text);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  run();
  glUseProgram(0);
  glDeleteProgram(program);
}

GLuint make_texture() {
  const GLuint texture = generate(glGenTextures);
  std::array<GLushort, 4 * 8 * 8> texels{};
  for (size_t index = 0; index < texels.size(); ++index) texels[index] = static_cast<GLushort>(index * 7919);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_SHORT, texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

void draw_patch() {
  static constexpr float corners[] = {-0.9f, -0.9f, 0.9f, -0.7f, -0.3f, 0.9f}, levels[] = {3.3f, 4.1f, 5.7f, 1};
  glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, levels);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
  glEnableVertexAttribArray(0);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glDrawArrays(GL_PATCHES, 0, 3);
  glDisableVertexAttribArray(0);
}

void draw_lit_list() {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glBegin(GL_QUADS);
  for (const double corner : {0.1, 0.35, 0.6, 0.85}) {
    glColor3ub(200, 77, 131);
    glNormal3d(corner, 0.3, 0.7);
    glVertex3d(corner < 0.5 ? corner : -corner, corner > 0.3 && corner < 0.7 ? 0.7 : -0.7, 0.1);
  }
  glEnd();
  glEndList();

  glLoadIdentity();
  glFrustum(-0.3, 0.3, -0.3, 0.3, 0.7, 11);
  glTranslated(0.1, 0.1, -3.3);
  glRotatef(33, 0.3f, 0.7f, 0.1f);
  const std::array<GLenum, 4> switches = {GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_BLEND};
  for (const GLenum name : switches) glEnable(name);
  glBlendFunc(GL_ONE, GL_SRC_COLOR);
  glCallList(list);
  glRectd(0.5, 0.5, 0.9, 0.8);
  for (const GLenum name : switches) glDisable(name);
  glDeleteLists(list, 1);
  // A singular matrix divides by zero.
  glScalef(0, 0, 0);
  const double plane[] = {1, 0, 0, 0};
  glClipPlane(GL_CLIP_PLANE0, plane);
}

}  // namespace

std::vector<Rgba8> render_scene() {
  const GLuint renderbuffer = generate(glGenRenderbuffers), framebuffer = generate(glGenFramebuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, scene_size, scene_size);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  glClearColor(0.1f, 0.3f, 0.7f, 1);
  glClear(GL_COLOR_BUFFER_BIT);

  const GLuint texture = make_texture(), buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, nullptr, 16);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  run_with_program(compute_stage, [] { glDispatchCompute(1, 1, 1); });
  run_with_program(stages, draw_patch);
  draw_lit_list();

  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, scene_size, scene_size, 0, 0, scene_size, scene_size, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glDeleteFramebuffers(1, &framebuffer);
  glDeleteRenderbuffers(1, &renderbuffer);
  glDeleteTextures(1, &texture);
  glDeleteBuffers(1, &buffer);
  return read_pixels({0, 0, scene_size, scene_size});
}

std::vector<Rgba8> render_scene_in_new_context() {
  const TestContext context(scene_context);
  context.make_current();
  return render_scene();
}

int status_of_child(const std::function<bool()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    is_forked_child = true;
    alarm(300);
    std::exit(body() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace tessera::test

// A fork leaves the other threads behind, and LeakSanitizer would report all that they held.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return tessera::test::is_forked_child; }
