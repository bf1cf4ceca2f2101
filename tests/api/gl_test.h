#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::test {

struct Rgba8 {
  uint8_t r = 0, g = 0, b = 0, a = 0;
  bool operator==(const Rgba8&) const = default;
};
std::ostream& operator<<(std::ostream& stream, const Rgba8& colour);

using Vec4 = std::array<float, 4>;

// In pixels, from the lower left corner.
struct Rect {
  int x = 0, y = 0, width = 0, height = 0;
};

constexpr Rgba8 transparent{0, 0, 0, 0};
constexpr Rgba8 black{0, 0, 0, 255};
constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 green{0, 255, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};
constexpr Rgba8 white{255, 255, 255, 255};

// Match when no channel is further than `tolerance` from the expected one.
testing::Matcher<Rgba8> IsNear(Rgba8 expected, int tolerance = 1);
testing::Matcher<Vec4> IsNear(Vec4 expected, float tolerance);

struct ShaderSource {
  GLenum stage;
  std::string_view text;
};

enum class Api { core, compatibility, es, es1 };

// A debug context on Tessera, with a pbuffer of its own.
class TestContext {
 public:
  struct Options {
    int width = 16;  // With a width of zero there is no default framebuffer.
    int height = 16;
    int samples = 0;
    const TestContext* share = nullptr;
    Api api = Api::core;
    bool robust = false;  // With robust access, and to be lost on a reset.
    // What compile_shader puts before text with no #version line, while the context is current.
    const char* prelude = "#version 330 core\n";
  };

  // The pbuffer is RGBA8 with 24 bits of depth and 8 of stencil. The new context is not current.
  explicit TestContext(const Options& options);
  TestContext(const TestContext&) = delete;
  TestContext& operator=(const TestContext&) = delete;
  ~TestContext();

  void make_current() const;  // Throws unless the renderer is Tessera.
  static void release();

 private:
  void* context_ = nullptr;
  void* surface_ = nullptr;
  const char* prelude_;
};

// Starts each test in a new context with a vertex array bound, and fails it if it leaves a GL error unread.
class GlTest : public testing::Test {
 protected:
  static constexpr int target_size = 16;
  static constexpr Rect whole_target{0, 0, target_size, target_size};

  explicit GlTest(const TestContext::Options& options = {target_size, target_size});
  void TearDown() override;

  const TestContext& context() const { return context_; }
  // The text of the last KHR_debug message.
  const std::string& last_message() const { return last_message_; }

  // Draws with a program of its own, and puts the current one back.
  void draw_solid_rect(const Rect& rect, const Vec4& colour, float ndc_depth = 0);

 private:
  std::string last_message_;
  TestContext context_;
  GLuint solid_program_ = 0;
};

class Gl46Test : public GlTest {
 protected:
  Gl46Test() : GlTest({.prelude = "#version 460 core\n"}) {}
};

// In OpenGL ES 3.2.
class EsTest : public GlTest {
 protected:
  EsTest() : GlTest({.api = Api::es, .prelude = "#version 320 es\nprecision highp float; precision highp int;\n"}) {}
};

// For the commands that libOpenGL does not export: proc<PFNGLDEPTHBOUNDSEXTPROC>("glDepthBoundsEXT")(0, 1).
void* proc_address(const char* name);
template <class Pointer>
Pointer proc(const char* name) {
  return reinterpret_cast<Pointer>(proc_address(name));
}

// Passes attribute 0 to gl_Position, and attribute 1 to `out vec2 uv`.
extern const std::string_view plain_vertex_shader;

// Text with no #version line gets the prelude of the context, on the same line count. Check the status yourself.
GLuint compile_shader(GLenum stage, std::string_view text);
bool is_compiled(GLuint shader);
std::string shader_log(GLuint shader);
bool is_linked(GLuint program);
std::string program_log(GLuint program);

// A program with these shaders attached but not linked yet. A shader that does not compile fails the test.
GLuint attach_shaders(std::initializer_list<ShaderSource> sources);
// These link too, and fail the test with the log if that does not work. They do not call glUseProgram.
void link_program(GLuint program);
GLuint make_program(std::initializer_list<ShaderSource> sources);
GLuint make_program(std::string_view vertex, std::string_view fragment);
// Makes a program from plain_vertex_shader and `fragment`, and makes it current.
GLuint use_fragment_shader(std::string_view fragment);

// Two triangles through the current program: attribute 0 is the position, attribute 1 runs from (0, 0) to (1, 1).
// `rect` is relative to the viewport. Bindings are left as they were.
void draw_rect(const Rect& rect, float ndc_depth = 0);
void fill_viewport(float ndc_depth = 0);

// From the read framebuffer, under the default pixel-store state.
Rgba8 read_pixel(int x, int y);
std::vector<Rgba8> read_pixels(const Rect& rect);
Vec4 read_float_pixel(int x, int y);
float read_depth(int x, int y);
uint8_t read_stencil(int x, int y);

GLint get_integer(GLenum name);

// One new name from glGenBuffers, glGenTextures and their like.
GLuint generate(void (*gen_function)(GLsizei, GLuint*));
// A new buffer, left bound to `target`.
GLuint make_buffer(GLenum target, const void* data, size_t bytes);
template <class T>
GLuint make_buffer(GLenum target, const std::vector<T>& values) {
  return make_buffer(target, values.data(), values.size() * sizeof(T));
}
// A new framebuffer with one colour renderbuffer, left bound, with the viewport set to cover it.
GLuint make_target(GLenum internal_format, int width, int height, int samples = 0);

}  // namespace tessera::test

// Runs `call`, and checks and clears the error that it raised.
#define EXPECT_GL_ERROR(error, call)                                \
  do {                                                              \
    call;                                                           \
    EXPECT_EQ(glGetError(), static_cast<GLenum>(error)) << (#call); \
  } while (false)
