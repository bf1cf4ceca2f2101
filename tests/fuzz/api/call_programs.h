#pragma once

// The programs that calls can use. Each reaches its resources inside and outside their bounds.
#include <cstdlib>
#include <string>
#include <string_view>

#include "call_arguments.h"

namespace tessera::fuzz {

inline void require(bool worked) {
  if (!worked) std::abort();
}

// A program has a compute stage, or a fragment stage that may follow tessellation and geometry stages.
struct ProgramText {
  enum class Stages : uint8_t { plain, all, compute };
  Stages stages;
  const char* function;  // Defines vec4 f(vec4), of the pixel or the invocation.
};

inline constexpr ProgramText programs[] = {
    {ProgramText::Stages::plain, R"(uniform sampler2D a; layout(binding = 1) uniform highp samplerCube b;
        vec4 f(vec4 p) { return texture(a, p.xy / 9.0 + u.xy) + texelFetch(a, ivec2(p), 1) + textureGather(b, p.xyz - 4.0); })"},
    {ProgramText::Stages::plain, R"(uniform highp sampler2DArray a; layout(binding = 1) uniform highp sampler3D b;
        layout(binding = 2) uniform highp samplerBuffer c;
        vec4 f(vec4 p) { return texture(a, p.xyx * u.xyz) + textureLod(b, p.xyx / 7.0, p.y) + texelFetch(c, int(p.x)); })"},
    {ProgramText::Stages::plain, R"(uniform highp sampler2DMS a; layout(binding = 1) uniform highp samplerCubeArray b;
        layout(r32ui) uniform highp uimage2D c;
        vec4 f(vec4 p) {
          imageAtomicAdd(c, ivec2(p + u), 1u);
          return texelFetch(a, ivec2(p), int(p.y)) + texture(b, p.wyzx);
        })"},
    {ProgramText::Stages::compute, R"(layout(rgba8) writeonly uniform highp image2DArray a;
        buffer B { vec4 b[]; }; uniform C { vec4 c[9]; }; shared vec4 d[9];
        vec4 f(vec4 p) {
          imageStore(a, ivec3(p + u), d[int(p.x)] = p);
          barrier();
          return b[int(p.x + u.x)] += c[int(p.y + u.y)] + d[int(u.z)];
        })"},
    {ProgramText::Stages::all, R"(uniform highp sampler2DShadow a;
        vec4 f(vec4 p) { if (p.x < u.x) discard; return vec4(gl_FragDepth = texture(a, p.xyz * u.y)); })"},
    {ProgramText::Stages::plain, "vec4 f(vec4 p) { return p * u; }"},
};

inline constexpr const char* vertex_stage = R"(layout(location = 0) in vec4 p; layout(location = 1) in vec4 q;
    void main() {
      gl_Position = p + vec4(gl_VertexID & 1, gl_VertexID & 2, gl_InstanceID, 0) * 3.0 - vec4(1, 1, 0, 0);
      gl_PointSize = q.x + u.w;
    })";
inline constexpr const char* control_stage = R"(layout(vertices = 3) out;
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = min(u[i] + 2.0, 9.0);
    })";
inline constexpr const char* evaluation_stage = R"(layout(triangles, fractional_odd_spacing) in;
    void main() { gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; })";
inline constexpr const char* geometry_stage = R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    void main() {
      for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; gl_Layer = int(u.z); EmitVertex(); }
    })";

inline void link(GLuint program, const ProgramText& text) {
  const bool is_es = std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION))).starts_with("OpenGL ES");
  const std::string head = std::string(is_es ? "#version 320 es\n" : "#version 460\n") +
                           "precision highp float; layout(location = 0) uniform vec4 u;";
  const auto attach = [&](GLenum stage, const std::string& body) {
    const GLuint shader = glCreateShader(stage);
    const char* pieces[] = {head.c_str(), body.c_str()};
    glShaderSource(shader, 2, pieces, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  };
  const std::string function = text.function;
  if (text.stages == ProgramText::Stages::compute) {
    attach(GL_COMPUTE_SHADER,
           "layout(local_size_x = 9) in;" + function + "void main() { f(vec4(gl_GlobalInvocationID, 1)); }");
  } else {
    attach(GL_VERTEX_SHADER, vertex_stage);
    attach(GL_FRAGMENT_SHADER, function + "out vec4 colour; void main() { colour = f(gl_FragCoord); }");
    const char* captured = "gl_Position";
    glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  }
  if (text.stages == ProgramText::Stages::all) {
    attach(GL_TESS_CONTROL_SHADER, control_stage);
    attach(GL_TESS_EVALUATION_SHADER, evaluation_stage);
    attach(GL_GEOMETRY_SHADER, geometry_stage);
  }
  glLinkProgram(program);
}

// The programs have the names from 1 on. They are linked at first use, because that takes longer than most inputs do.
inline void make_programs() {
  for (GLuint program = 1; program <= std::size(programs); ++program) require(glCreateProgram() == program);
}

inline void use_program(GLuint program) {
  // Between glBegin and glEnd this answers nothing.
  const auto lacks_link = [&] {
    GLint is_linked = GL_TRUE;
    if (program != 0) glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    return is_linked == GL_FALSE;
  };
  if (lacks_link()) link(program, programs[program - 1]);
  require(!lacks_link());
  glUseProgram(program);
}

}  // namespace tessera::fuzz
