// Sequences of GL calls, each in a new context whose objects have the names 1 to 4.
#include <EGL/egl.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "call_kinds.h"
#include "call_programs.h"
#include "legacy_calls.h"

namespace tessera::fuzz {
namespace {

constexpr GLuint object_count = 4;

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
      command(glClearColor, real, real, real, real),
      command(glClearBufferfv, Kind{{GL_COLOR, GL_DEPTH}}, small, reals),
      command(glBlitFramebuffer, place, place, size, size, place, place, size, size, mask,
              Kind{{GL_NEAREST, GL_LINEAR}}),
      command(glReadPixels, place, place, size, size, format, type, packed),
      command(glDrawPixels, size, size, format, type, unpacked),
      command(glCopyPixels, place, place, size, size, Kind{{GL_COLOR, GL_DEPTH, GL_STENCIL}}),
      command(glPixelZoom, real, real),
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

// The counts are tame, since a draw takes as long as they say. Where it starts may be wild.
void draw_indirect(GLenum mode, GLuint count, GLuint instances, GLuint first, GLuint base, GLuint base_instance,
                   bool is_indexed) {
  const GLuint parameters[] = {count, instances, first, base, base_instance};
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, object_count + 1);
  glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof parameters, parameters, GL_STREAM_DRAW);
  is_indexed ? glDrawElementsIndirect(mode, GL_UNSIGNED_SHORT, nullptr) : glDrawArraysIndirect(mode, nullptr);
}

Commands buffer_commands() {
  const Kind query{{GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED, GL_TIME_ELAPSED}};
  return {
      command(glBindBuffer, buffer_target, name),
      command(glBindBufferBase, buffer_target, small, name),
      command(glBindBufferRange, buffer_target, small, name, bytes, bytes),
      command(glDeleteBuffers, one, names),
      command(glBufferData, buffer_target, bytes, client, Kind{{GL_STREAM_DRAW}}),
      command(glBufferSubData, buffer_target, bytes, bytes, client),
      command(glGetBufferSubData, buffer_target, bytes, bytes, results),
      command(glClearBufferSubData, buffer_target, stored, bytes, bytes, format, type, client),
      command(glCopyBufferSubData, buffer_target, buffer_target, bytes, bytes, bytes),
      command(glMapBufferRange, buffer_target, bytes, bytes,
              Kind{{GL_MAP_READ_BIT, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT}}),
      command(glUnmapBuffer, buffer_target),
      command(glBeginTransformFeedback, Kind{{GL_TRIANGLES, GL_LINES, GL_POINTS}}),
      command(glEndTransformFeedback),
      command(glBeginQuery, query, name),
      command(glEndQuery, query),
      command(glGetQueryBufferObjectuiv, name, name, Kind{{GL_QUERY_RESULT, GL_QUERY_RESULT_AVAILABLE}}, bytes),
      command(glBeginConditionalRender, name, Kind{{GL_QUERY_WAIT}}),
      command(glEndConditionalRender),
  };
}

Commands state_commands() {
  const Kind capability{{GL_DEPTH_TEST, GL_STENCIL_TEST, GL_BLEND, GL_SCISSOR_TEST, GL_FRAMEBUFFER_SRGB,
                         GL_RASTERIZER_DISCARD, GL_SAMPLE_SHADING, GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_CULL_FACE,
                         GL_DEPTH_CLAMP, GL_POLYGON_OFFSET_FILL, GL_LINE_SMOOTH, GL_PROGRAM_POINT_SIZE,
                         GL_SAMPLE_ALPHA_TO_COVERAGE, GL_COLOR_LOGIC_OP}};
  const Kind factor{{GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_DST_COLOR, GL_SRC1_COLOR}};
  const Kind action{{GL_INCR, GL_KEEP, GL_INVERT}};
  return {
      command(glEnable, capability),
      command(glDisable, capability),
      command(glViewport, place, place, size, size),
      command(glViewportIndexedf, small, real, real, real, real),
      command(glScissor, place, place, size, size),
      command(glDepthRangef, real, real),
      command(glDepthFunc, comparison),
      command(glStencilFunc, comparison, small, size),
      command(glStencilOp, action, action, action),
      command(glBlendFunc, factor, factor),
      command(glColorMask, flag, flag, flag, flag),
      command(glMinSampleShading, real),
      command(glPolygonMode, face, Kind{{GL_LINE, GL_POINT, GL_FILL}}),
      command(glPolygonOffset, real, real),
      command(glLineWidth, real),
      command(glPointSize, real),
      command(glPatchParameteri, Kind{{GL_PATCH_VERTICES}}, size),
  };
}

Commands draw_commands() {
  return {
      command(point_attribute, flag, Kind{{1, 2, 3, 4}, tame_number}, few, type, bytes, bytes),
      command(glVertexAttribDivisor, flag, small),
      command(glVertexAttrib4fv, flag, reals),
      command(use_program, Kind{{1, 2, 3, 4, 5, 6, 0}, tame_number}),
      command(glUniform4f, zero, real, real, real, real),
      command(glDrawArrays, primitive, zero, vertices),
      command(glDrawArraysInstanced, primitive, place, vertices, few),
      command(draw_indexed, primitive, vertices, type, Kind{bytes.values, offset}, few, place),
      command(draw_indirect, primitive, vertices, few, place, place, place, flag),
      command(glDispatchCompute, few, few, one),
      command(glMemoryBarrier, Kind{{GL_ALL_BARRIER_BITS}}),
      command(glFlush),
  };
}

void make_objects() {
  GLuint made[object_count];
  for (const auto generate :
       {glGenTextures, glGenBuffers, glGenFramebuffers, glGenRenderbuffers, glGenQueries, glGenVertexArrays}) {
    generate(object_count, made);
  }
  glBindVertexArray(1);
  // Half of the objects start out usable, so that short inputs get past validation.
  for (const GLuint buffer : {1, 2}) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 2);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 1);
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
  static const Commands groups[] = {texture_commands(),       framebuffer_commands(), buffer_commands(),
                                    state_commands(),         draw_commands(),        immediate_commands(),
                                    fixed_function_commands()};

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

  make_programs();
  make_objects();
  while (!arguments.is_used_up()) {
    const Commands& group = groups[arguments.pick(std::size(groups))];
    group[arguments.pick(group.size())](arguments);
  }
  glEnd();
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
