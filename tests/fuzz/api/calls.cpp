// Sequences of GL calls, each in a new context whose objects have the names 1 to 4.
#include <EGL/egl.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "call_arguments.h"

namespace tessera::fuzz {
namespace {

using enum Kind::Form;
using Commands = std::vector<Command>;

constexpr GLuint object_count = 4;

const Kind name{{1, 2, 3, 4, 0}};
const Kind names{{1, 2, 3, 4, 0}, list};
const Kind zero{{0}};
const Kind one{{1}, tame_number};
const Kind flag{{0, 1}};
const Kind small{{0, 0, 0, 1, 2, 3}};
const Kind few{{1, 2, 3, 0}, tame_number};
const Kind place{{0, 0, 0, 1, 4, 5, 64}};
const Kind size{{4, 4, 8, 1, 6, 0, 16, 70}};
const Kind samples{{0, 2, 4, 8}};
const Kind bytes{{8, 16, 32, 64, 4096, 0}};
const Kind client{{}, memory};
const Kind unpacked{{GL_PIXEL_UNPACK_BUFFER_BINDING}, pixels};
const Kind packed{{GL_PIXEL_PACK_BUFFER_BINDING}, pixels};
const Kind target{{GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP,
                   GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY,
                   GL_TEXTURE_RECTANGLE, GL_TEXTURE_BUFFER, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                   GL_PROXY_TEXTURE_3D, GL_RENDERBUFFER}};
const Kind stored{{GL_RGBA8,
                   GL_RGBA8,
                   GL_RGBA,
                   GL_R8,
                   GL_RGB8,
                   GL_SRGB8_ALPHA8,
                   GL_RGB565,
                   GL_RGBA32F,
                   GL_R32UI,
                   GL_RG32UI,
                   GL_RGB9_E5,
                   GL_LUMINANCE8,
                   GL_DEPTH_COMPONENT16,
                   GL_DEPTH24_STENCIL8,
                   GL_STENCIL_INDEX8,
                   GL_COMPRESSED_RED_RGTC1,
                   GL_COMPRESSED_SIGNED_RED_RGTC1,
                   GL_COMPRESSED_RGBA_BPTC_UNORM,
                   GL_COMPRESSED_RGB8_ETC2,
                   GL_COMPRESSED_RGBA_ASTC_6x5_KHR}};
const Kind format{{GL_RGBA, GL_RGBA, GL_RGB, GL_RED, GL_BGRA, GL_RED_INTEGER, GL_LUMINANCE, GL_DEPTH_COMPONENT,
                   GL_STENCIL_INDEX, GL_DEPTH_STENCIL}};
const Kind type{{GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_FLOAT, GL_UNSIGNED_INT, GL_SHORT, GL_UNSIGNED_SHORT_5_6_5,
                 GL_UNSIGNED_INT_24_8, GL_BITMAP}};
const Kind buffer_target{{GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,
                          GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}};

Commands texture_commands() {
  const Kind parameter{{GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER,
                        GL_TEXTURE_WRAP_S, GL_TEXTURE_COMPARE_MODE, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_GENERATE_MIPMAP,
                        GL_TEXTURE_MAX_ANISOTROPY, GL_TEXTURE_LOD_BIAS}};
  const Kind value{{0, 1, 2, GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_BORDER, GL_STENCIL_INDEX}};
  const Kind mode{{GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT,
                   GL_UNPACK_ALIGNMENT, GL_UNPACK_COMPRESSED_BLOCK_SIZE, GL_UNPACK_COMPRESSED_BLOCK_WIDTH,
                   GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES, GL_PACK_INVERT_MESA}};
  return {
      command(glActiveTexture, Kind{{GL_TEXTURE0, GL_TEXTURE1}}),
      command(glBindTexture, target, name),
      command(glBindTextures, small, few, names),
      command(glDeleteTextures, one, names),
      command(glTexParameteri, target, parameter, value),
      command(glPixelStorei, mode, Kind{size.values, store_mode}),
      command(glTexImage1D, target, small, stored, size, flag, format, type, unpacked),
      command(glTexImage2D, target, small, stored, size, size, small, format, type, unpacked),
      command(glTexImage3D, target, small, stored, size, size, size, small, format, type, unpacked),
      command(glCompressedTexImage2D, target, small, stored, size, size, zero, bytes, unpacked),
      command(glTexStorage2D, target, few, stored, size, size),
      command(glTexStorage3D, target, few, stored, size, size, size),
      command(glTexStorage2DMultisample, target, samples, stored, size, size, flag),
      command(glTexStorage3DMultisample, target, samples, stored, size, size, few, flag),
      command(glTextureView, name, target, name, stored, small, few, small, size),
      command(glTexBufferRange, target, stored, name, bytes, bytes),
      command(glTexSubImage2D, target, small, place, place, size, size, format, type, unpacked),
      command(glTextureSubImage3D, name, small, place, place, small, size, size, few, format, type, unpacked),
      command(glCompressedTexSubImage2D, target, small, place, place, size, size, stored, bytes, unpacked),
      command(glCopyTexImage2D, target, small, stored, place, place, size, size, small),
      command(glCopyTexSubImage2D, target, small, place, place, place, place, size, size),
      command(glCopyTextureSubImage3D, name, small, place, place, small, place, place, size, size),
      command(glGetTextureSubImage, name, small, place, place, small, size, size, few, format, type, bytes, packed),
      command(glGetCompressedTextureImage, name, small, bytes, packed),
      command(glClearTexSubImage, name, small, place, place, small, size, size, few, format, type, client),
      command(glCopyImageSubData, name, target, small, place, place, small, name, target, small, place, place, small,
              size, size, few),
      command(glGenerateMipmap, target),
      command(glBindImageTexture, small, name, small, flag, small, Kind{{GL_READ_WRITE}}, stored),
  };
}

Commands framebuffer_commands() {
  const Kind binding{{GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER}};
  const Kind point{{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT,
                    GL_DEPTH_STENCIL_ATTACHMENT, GL_NONE, GL_BACK}};
  const Kind mask{{GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT}};
  const Kind renderbuffer{{GL_RENDERBUFFER}};
  const Kind defaults{{GL_FRAMEBUFFER_DEFAULT_WIDTH, GL_FRAMEBUFFER_DEFAULT_HEIGHT, GL_FRAMEBUFFER_DEFAULT_LAYERS,
                       GL_FRAMEBUFFER_DEFAULT_SAMPLES}};
  return {
      command(glBindFramebuffer, binding, name),
      command(glDeleteFramebuffers, one, names),
      command(glBindRenderbuffer, renderbuffer, name),
      command(glDeleteRenderbuffers, one, names),
      command(glRenderbufferStorageMultisample, renderbuffer, samples, stored, size, size),
      command(glFramebufferRenderbuffer, binding, point, renderbuffer, name),
      command(glFramebufferTexture, binding, point, name, small),
      command(glFramebufferTexture2D, binding, point, target, name, small),
      command(glFramebufferTextureLayer, binding, point, name, small, small),
      command(glFramebufferParameteri, binding, defaults, size),
      command(glDrawBuffers, few, Kind{point.values, list}),
      command(glReadBuffer, point),
      command(glClear, mask),
      command(glClearColor, flag, flag, flag, flag),
      command(glBlitFramebuffer, place, place, size, size, place, place, size, size, mask,
              Kind{{GL_NEAREST, GL_LINEAR}}),
      command(glReadPixels, place, place, size, size, format, type, packed),
      command(glDrawPixels, size, size, format, type, unpacked),
      command(glCopyPixels, place, place, size, size, Kind{{GL_COLOR, GL_DEPTH, GL_STENCIL}}),
      command(glPixelZoom, small, small),
      command(glWindowPos2i, place, place),
  };
}

// Arrays always come from buffers: nothing says how much client memory an index may reach.
void point_attribute(GLuint index, GLuint buffer, GLint components, GLenum component_type, GLintptr start,
                     GLsizei stride) {
  glBindVertexBuffer(index, buffer, start, stride);
  glVertexAttribFormat(index, components, component_type, GL_TRUE, 0);
  glEnableVertexAttribArray(index);
}

void draw_indexed(GLenum mode, GLsizei count, GLenum index_type, const void* start, GLsizei instances, GLint base) {
  GLint buffer = 0;
  glGetIntegerv(GL_ELEMENT_ARRAY_BUFFER_BINDING, &buffer);
  if (buffer != 0) glDrawElementsInstancedBaseVertex(mode, count, index_type, start, instances, base);
}

Commands draw_commands() {
  const Kind primitive{{GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_POINTS, GL_TRIANGLES_ADJACENCY}};
  const Kind vertices{{3, 6, 64, 0}, tame_number};
  const Kind capability{{GL_DEPTH_TEST, GL_STENCIL_TEST, GL_BLEND, GL_SCISSOR_TEST, GL_FRAMEBUFFER_SRGB, GL_TEXTURE_2D,
                         GL_RASTERIZER_DISCARD, GL_SAMPLE_SHADING, GL_PRIMITIVE_RESTART_FIXED_INDEX}};
  const Kind query{{GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED, GL_TIME_ELAPSED}};
  return {
      command(glBindBuffer, buffer_target, name),
      command(glBindBufferRange, buffer_target, small, name, bytes, bytes),
      command(glDeleteBuffers, one, names),
      command(glBufferData, buffer_target, bytes, client, Kind{{GL_STREAM_DRAW}}),
      command(glBufferSubData, buffer_target, bytes, bytes, client),
      command(glCopyBufferSubData, buffer_target, buffer_target, bytes, bytes, bytes),
      command(glMapBufferRange, buffer_target, bytes, bytes,
              Kind{{GL_MAP_READ_BIT, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT}}),
      command(glUnmapBuffer, buffer_target),
      command(point_attribute, flag, Kind{{1, 2, 3, 4}, tame_number}, few, type, bytes, bytes),
      command(glUseProgram, name),
      command(glEnable, capability),
      command(glDisable, capability),
      command(glViewport, place, place, size, size),
      command(glScissor, place, place, size, size),
      command(glDrawArraysInstanced, primitive, place, vertices, few),
      command(glDrawArrays, primitive, zero, vertices),
      command(draw_indexed, primitive, vertices, type, Kind{bytes.values, offset}, few, place),
      command(glDispatchCompute, few, few, one),
      command(glBeginTransformFeedback, primitive),
      command(glEndTransformFeedback),
      command(glBeginQuery, query, name),
      command(glEndQuery, query),
      command(glPushAttrib, Kind{{GL_ALL_ATTRIB_BITS}}),
      command(glPopAttrib),
      command(glFlush),
  };
}

void require(bool worked) {
  if (!worked) std::abort();
}

void attach_shader(GLuint program, GLenum stage, const std::string& text) {
  const GLuint shader = glCreateShader(stage);
  const char* start = text.c_str();
  glShaderSource(shader, 1, &start, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

// Each reaches its resources inside and outside their bounds. The last is a compute program.
void make_programs(bool is_es) {
  constexpr const char* bodies[object_count] = {
      "uniform sampler2D a; layout(binding = 1) uniform highp samplerCube b;"
      "vec4 f(vec4 p) { return texture(a, p.xy / 9.0) + texelFetch(a, ivec2(p), 1) + textureGather(b, p.xyz - 4.0); }",
      "uniform highp sampler2DArray a; layout(binding = 1) uniform highp sampler3D b; layout(binding = 2) uniform "
      "highp samplerBuffer c;"
      "vec4 f(vec4 p) { return texture(a, p.xyx) + textureLod(b, p.xyx / 7.0, p.y) + texelFetch(c, int(p.x)); }",
      "uniform highp sampler2DMS a; layout(binding = 1) uniform highp samplerCubeArray b; layout(r32ui) uniform highp "
      "uimage2D c;"
      "vec4 f(vec4 p) { imageAtomicAdd(c, ivec2(p), 1u); return texelFetch(a, ivec2(p), int(p.y)) + texture(b, "
      "p.wyzx); }",
      "layout(rgba8) writeonly uniform highp image2DArray a; buffer B { vec4 b[]; }; uniform C { vec4 c[9]; };"
      "vec4 f(vec4 p) { imageStore(a, ivec3(p), p); return b[int(p.x)] += c[int(p.y)]; }",
  };
  const std::string version = is_es ? "#version 320 es\nprecision highp float;" : "#version 460\n";
  for (GLuint program = 1; program <= object_count; ++program) require(glCreateProgram() == program);
  for (GLuint program = 1; program <= object_count; ++program) {
    const std::string text = version + bodies[program - 1];
    if (program == object_count) {
      attach_shader(program, GL_COMPUTE_SHADER,
                    text + "layout(local_size_x = 9) in; void main() { f(vec4(gl_GlobalInvocationID, 1)); }");
    } else {
      attach_shader(program, GL_VERTEX_SHADER,
                    version +
                        "layout(location = 0) in vec4 p; void main() {"
                        "gl_Position = p + vec4(gl_VertexID & 1, gl_VertexID & 2, 0, 0) * 3.0 - vec4(1, 1, 0, 0); }");
      attach_shader(program, GL_FRAGMENT_SHADER, text + "out vec4 colour; void main() { colour = f(gl_FragCoord); }");
      const char* captured = "gl_Position";
      glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    }
    glLinkProgram(program);
    GLint is_linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    require(is_linked);
  }
}

void make_objects() {
  GLuint made[object_count];
  for (const auto generate :
       {glGenTextures, glGenBuffers, glGenFramebuffers, glGenRenderbuffers, glGenQueries, glGenVertexArrays}) {
    generate(object_count, made);
  }
  glBindVertexArray(1);
  glUseProgram(1);
  // Half of the objects start out usable, so that short inputs get past validation.
  for (const GLuint buffer : {1, 2}) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
  }
  glBindTexture(GL_TEXTURE_2D, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 70, 70, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glGenerateMipmap(GL_TEXTURE_2D);
  glBindTexture(GL_TEXTURE_2D_ARRAY, 2);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 3, GL_RGBA8, 16, 16, 12);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 1);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
}

EGLDisplay open_display() {
  const std::filesystem::path build_root = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", (build_root / TESSERA_MANIFEST).c_str(), /*overwrite=*/1);
  const EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  require(eglInitialize(display, nullptr, nullptr));
  return display;
}

void run(Arguments& arguments) {
  static const EGLDisplay display = open_display();
  static const Commands groups[] = {texture_commands(), framebuffer_commands(), draw_commands()};

  const bool is_es = arguments.pick(4) == 1;
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
  const EGLint extent[] = {EGL_WIDTH, 70, EGL_HEIGHT, 20, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  require(eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
          eglChooseConfig(display, wanted, &config, 1, &count));
  const EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
  const EGLSurface surface = eglCreatePbufferSurface(display, config, extent);
  require(eglMakeCurrent(display, surface, surface, context));
  require(std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("Tessera"));

  make_programs(is_es);
  make_objects();
  while (!arguments.is_used_up()) {
    const Commands& group = groups[arguments.pick(std::size(groups))];
    group[arguments.pick(group.size())](arguments);
  }
  glFinish();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroySurface(display, surface);
  eglDestroyContext(display, context);
}

}  // namespace
}  // namespace tessera::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tessera::fuzz::Arguments arguments(data, size);
  tessera::fuzz::run(arguments);
  return 0;
}
