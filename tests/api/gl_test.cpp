#include "api/gl_test.h"

#include <EGL/egl.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <ostream>
#include <stdexcept>

namespace tessera::test {
namespace {

// libglvnd reads this at the first EGL call. With our manifest alone, it cannot fall back to another driver.
const int vendor_is_chosen = [] {
  const std::filesystem::path build_root = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  return setenv("__EGL_VENDOR_LIBRARY_FILENAMES", (build_root / TESSERA_MANIFEST).c_str(), /*overwrite=*/1);
}();

thread_local const char* current_prelude = TestContext::Options{}.prelude;

void require(bool worked, const std::string& what) {
  if (!worked) throw std::runtime_error(what + " failed with EGL error " + std::to_string(eglGetError()));
}

// Initialising again costs nothing, and undoes any eglTerminate by the tests of EGL itself.
EGLDisplay open_display() {
  const EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  require(vendor_is_chosen == 0 && display != EGL_NO_DISPLAY, "loading " TESSERA_MANIFEST);
  require(eglInitialize(display, nullptr, nullptr), "eglInitialize");
  require(eglBindAPI(EGL_OPENGL_API), "eglBindAPI");
  return display;
}

EGLConfig choose_config(EGLDisplay display, int samples) {
  // clang-format off
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                           EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8,
                           EGL_SAMPLES, samples, EGL_NONE};
  // clang-format on
  EGLConfig config = nullptr;
  EGLint count = 0;
  require(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1, "eglChooseConfig");
  return config;
}

void remember_message(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void* destination) {
  *static_cast<std::string*>(const_cast<void*>(destination)) = text;
}

template <class Pixel>
Pixel read_one(int x, int y, GLenum format, GLenum type) {
  Pixel pixel{};
  glReadPixels(x, y, 1, 1, format, type, &pixel);
  return pixel;
}

std::string info_log(GLuint object, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint capacity = 0;
  get(object, GL_INFO_LOG_LENGTH, &capacity);
  std::string log(capacity, '\0');
  GLsizei length = 0;
  get_log(object, capacity, &length, log.data());
  log.resize(length);
  return log;
}

MATCHER_P2(IsNearRgba8, expected, tolerance, "") {
  return std::max({std::abs(arg.r - expected.r), std::abs(arg.g - expected.g), std::abs(arg.b - expected.b),
                   std::abs(arg.a - expected.a)}) <= tolerance;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Rgba8& colour) {
  return stream << '(' << +colour.r << ", " << +colour.g << ", " << +colour.b << ", " << +colour.a << ')';
}

testing::Matcher<Rgba8> IsNear(Rgba8 expected, int tolerance) { return IsNearRgba8(expected, tolerance); }

testing::Matcher<Vec4> IsNear(Vec4 expected, float tolerance) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

TestContext::TestContext(const Options& options) : prelude_(options.prelude) {
  const EGLDisplay display = open_display();
  const EGLConfig config = choose_config(display, options.samples);
  std::vector<EGLint> attributes = {EGL_CONTEXT_MAJOR_VERSION, options.api == Api::es1 ? 1 : 3,
                                    EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE};
  if (options.api == Api::es || options.api == Api::es1) {
    require(eglBindAPI(EGL_OPENGL_ES_API), "eglBindAPI");
  } else {
    const EGLint profile =
        options.api == Api::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    attributes.insert(attributes.end(), {EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK, profile});
  }
  if (options.robust) {
    attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE,
                                         EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
  }
  attributes.push_back(EGL_NONE);
  context_ =
      eglCreateContext(display, config, options.share ? options.share->context_ : EGL_NO_CONTEXT, attributes.data());
  require(context_ != EGL_NO_CONTEXT, "eglCreateContext");
  if (options.width == 0) return;
  const EGLint size[] = {EGL_WIDTH, options.width, EGL_HEIGHT, options.height, EGL_NONE};
  surface_ = eglCreatePbufferSurface(display, config, size);
  require(surface_ != EGL_NO_SURFACE, "eglCreatePbufferSurface");
}

TestContext::~TestContext() {
  if (eglGetCurrentContext() == context_) release();
  eglDestroyContext(open_display(), context_);
  if (surface_) eglDestroySurface(open_display(), surface_);
}

void TestContext::make_current() const {
  require(eglMakeCurrent(open_display(), surface_, surface_, context_), "eglMakeCurrent");
  current_prelude = prelude_;
  const auto* renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  if (!renderer || !std::string_view(renderer).starts_with("Tessera")) {
    throw std::runtime_error(std::string("the renderer is not Tessera but ") + (renderer ? renderer : "null"));
  }
}

void TestContext::release() { eglMakeCurrent(open_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

GlTest::GlTest(const TestContext::Options& options) : context_(options) {
  context_.make_current();
  glDebugMessageCallback(remember_message, &last_message_);
  if (options.api != Api::es1) glBindVertexArray(generate(glGenVertexArrays));
}

void GlTest::TearDown() {
  context_.make_current();
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}) << "the last debug message was: " << last_message_;
}

void GlTest::draw_solid_rect(const Rect& rect, const Vec4& colour, float ndc_depth) {
  if (solid_program_ == 0) {
    solid_program_ =
        make_program(plain_vertex_shader, "uniform vec4 colour; out vec4 result; void main() { result = colour; }");
  }
  const GLint previous = get_integer(GL_CURRENT_PROGRAM);
  glUseProgram(solid_program_);
  glUniform4fv(glGetUniformLocation(solid_program_, "colour"), 1, colour.data());
  draw_rect(rect, ndc_depth);
  glUseProgram(previous);
}

void* proc_address(const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); }

const std::string_view plain_vertex_shader = R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec2 corner;
    out vec2 uv;
    void main() {
      gl_Position = position;
      uv = corner;
    })";

GLuint compile_shader(GLenum stage, std::string_view text) {
  const bool has_version = text.find("#version") != std::string_view::npos;
  const std::string source = (has_version ? "" : current_prelude + std::string("#line 1\n")) + std::string(text);
  const char* pointer = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &pointer, nullptr);
  glCompileShader(shader);
  return shader;
}

bool is_compiled(GLuint shader) {
  GLint status = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &status);
  return status == GL_TRUE;
}

bool is_linked(GLuint program) {
  GLint status = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &status);
  return status == GL_TRUE;
}

std::string shader_log(GLuint shader) { return info_log(shader, glGetShaderiv, glGetShaderInfoLog); }
std::string program_log(GLuint program) { return info_log(program, glGetProgramiv, glGetProgramInfoLog); }

GLuint attach_shaders(std::initializer_list<ShaderSource> sources) {
  const GLuint program = glCreateProgram();
  for (const ShaderSource& source : sources) {
    const GLuint shader = compile_shader(source.stage, source.text);
    EXPECT_TRUE(is_compiled(shader)) << shader_log(shader) << source.text;
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  return program;
}

void link_program(GLuint program) {
  glLinkProgram(program);
  EXPECT_TRUE(is_linked(program)) << program_log(program);
}

GLuint make_program(std::initializer_list<ShaderSource> sources) {
  const GLuint program = attach_shaders(sources);
  link_program(program);
  return program;
}

GLuint make_program(std::string_view vertex, std::string_view fragment) {
  return make_program({{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}});
}

GLuint use_fragment_shader(std::string_view fragment) {
  const GLuint program = make_program(plain_vertex_shader, fragment);
  glUseProgram(program);
  return program;
}

void draw_rect(const Rect& rect, float ndc_depth) {
  GLfloat viewport[4] = {};
  glGetFloatv(GL_VIEWPORT, viewport);
  std::vector<float> vertices;
  for (const float v : {0.0f, 1.0f}) {
    for (const float u : {0.0f, 1.0f}) {
      const float x = 2 * (rect.x + u * rect.width) / viewport[2] - 1;
      const float y = 2 * (rect.y + v * rect.height) / viewport[3] - 1;
      vertices.insert(vertices.end(), {x, y, ndc_depth, u, v});
    }
  }
  const GLint previous_array = get_integer(GL_VERTEX_ARRAY_BINDING);
  const GLint previous_buffer = get_integer(GL_ARRAY_BUFFER_BINDING);
  const GLuint array = generate(glGenVertexArrays);
  glBindVertexArray(array);
  const GLuint buffer = make_buffer(GL_ARRAY_BUFFER, vertices);
  constexpr GLsizei stride = 5 * sizeof(float);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, nullptr);
  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<void*>(3 * sizeof(float)));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glBindVertexArray(previous_array);
  glBindBuffer(GL_ARRAY_BUFFER, previous_buffer);
  glDeleteVertexArrays(1, &array);
  glDeleteBuffers(1, &buffer);
}

void fill_viewport(float ndc_depth) {
  GLint viewport[4] = {};
  glGetIntegerv(GL_VIEWPORT, viewport);
  draw_rect({0, 0, viewport[2], viewport[3]}, ndc_depth);
}

Rgba8 read_pixel(int x, int y) { return read_one<Rgba8>(x, y, GL_RGBA, GL_UNSIGNED_BYTE); }
Vec4 read_float_pixel(int x, int y) { return read_one<Vec4>(x, y, GL_RGBA, GL_FLOAT); }
float read_depth(int x, int y) { return read_one<float>(x, y, GL_DEPTH_COMPONENT, GL_FLOAT); }
uint8_t read_stencil(int x, int y) { return read_one<uint8_t>(x, y, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE); }

std::vector<Rgba8> read_pixels(const Rect& rect) {
  std::vector<Rgba8> pixels(static_cast<size_t>(rect.width) * rect.height);
  glReadPixels(rect.x, rect.y, rect.width, rect.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

GLint get_integer(GLenum name) {
  GLint value = -1;
  glGetIntegerv(name, &value);
  return value;
}

GLuint generate(void (*gen_function)(GLsizei, GLuint*)) {
  GLuint name = 0;
  gen_function(1, &name);
  return name;
}

GLuint make_buffer(GLenum target, const void* data, size_t bytes) {
  const GLuint buffer = generate(glGenBuffers);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(bytes), data, GL_STATIC_DRAW);
  return buffer;
}

GLuint make_target(GLenum internal_format, int width, int height, int samples) {
  const GLuint renderbuffer = generate(glGenRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal_format, width, height);
  const GLuint framebuffer = generate(glGenFramebuffers);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GLenum{GL_FRAMEBUFFER_COMPLETE});
  glViewport(0, 0, width, height);
  return framebuffer;
}

}  // namespace tessera::test
