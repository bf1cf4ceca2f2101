// What happens to a fragment after its shader: each mode, over three sheets whose depths cross.
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

constexpr Named blend_factors[] = {NAMED(GL_ZERO),
                                   NAMED(GL_ONE),
                                   NAMED(GL_SRC_COLOR),
                                   NAMED(GL_ONE_MINUS_SRC_COLOR),
                                   NAMED(GL_DST_COLOR),
                                   NAMED(GL_ONE_MINUS_DST_COLOR),
                                   NAMED(GL_SRC_ALPHA),
                                   NAMED(GL_ONE_MINUS_SRC_ALPHA),
                                   NAMED(GL_DST_ALPHA),
                                   NAMED(GL_ONE_MINUS_DST_ALPHA),
                                   NAMED(GL_CONSTANT_COLOR),
                                   NAMED(GL_ONE_MINUS_CONSTANT_COLOR),
                                   NAMED(GL_CONSTANT_ALPHA),
                                   NAMED(GL_ONE_MINUS_CONSTANT_ALPHA),
                                   NAMED(GL_SRC_ALPHA_SATURATE)};
constexpr Named dual_source_factors[] = {NAMED(GL_SRC1_COLOR), NAMED(GL_ONE_MINUS_SRC1_COLOR), NAMED(GL_SRC1_ALPHA),
                                         NAMED(GL_ONE_MINUS_SRC1_ALPHA)};
constexpr Named blend_equations[] = {NAMED(GL_FUNC_SUBTRACT), NAMED(GL_FUNC_REVERSE_SUBTRACT), NAMED(GL_MIN),
                                     NAMED(GL_MAX)};
constexpr Named advanced_equations[] = {
    NAMED(GL_MULTIPLY_KHR),       NAMED(GL_SCREEN_KHR),     NAMED(GL_OVERLAY_KHR),       NAMED(GL_DARKEN_KHR),
    NAMED(GL_LIGHTEN_KHR),        NAMED(GL_COLORDODGE_KHR), NAMED(GL_COLORBURN_KHR),     NAMED(GL_HARDLIGHT_KHR),
    NAMED(GL_SOFTLIGHT_KHR),      NAMED(GL_DIFFERENCE_KHR), NAMED(GL_EXCLUSION_KHR),     NAMED(GL_HSL_HUE_KHR),
    NAMED(GL_HSL_SATURATION_KHR), NAMED(GL_HSL_COLOR_KHR),  NAMED(GL_HSL_LUMINOSITY_KHR)};
constexpr Named logic_operations[] = {
    NAMED(GL_CLEAR),         NAMED(GL_AND),         NAMED(GL_AND_REVERSE), NAMED(GL_COPY),
    NAMED(GL_AND_INVERTED),  NAMED(GL_NOOP),        NAMED(GL_XOR),         NAMED(GL_OR),
    NAMED(GL_NOR),           NAMED(GL_EQUIV),       NAMED(GL_INVERT),      NAMED(GL_OR_REVERSE),
    NAMED(GL_COPY_INVERTED), NAMED(GL_OR_INVERTED), NAMED(GL_NAND),        NAMED(GL_SET)};
constexpr Named comparisons[] = {NAMED(GL_NEVER),   NAMED(GL_LESS),     NAMED(GL_EQUAL),  NAMED(GL_LEQUAL),
                                 NAMED(GL_GREATER), NAMED(GL_NOTEQUAL), NAMED(GL_GEQUAL), NAMED(GL_ALWAYS)};
constexpr Named stencil_operations[] = {NAMED(GL_KEEP),      NAMED(GL_ZERO), NAMED(GL_REPLACE),   NAMED(GL_INCR),
                                        NAMED(GL_INCR_WRAP), NAMED(GL_DECR), NAMED(GL_DECR_WRAP), NAMED(GL_INVERT)};

constexpr const char* plain_body = "colour = tint;";

// A table of constants, and how to put one of them into effect.
struct Modes {
  const char* group;
  Needs needs;
  std::span<const Named> values;
  void (*set)(GLenum value);
  const char* body = plain_body;
  const char* declarations = "";
};

void blend(GLenum source, GLenum destination, GLenum equation = GL_FUNC_ADD) {
  glEnable(GL_BLEND);
  glBlendColor(0.3f, 0.4f, 0.5f, 0.6f);
  glBlendFunc(source, destination);
  glBlendEquation(equation);
}

void test_stencil(GLenum comparison, GLenum operation) {
  glEnable(GL_STENCIL_TEST);
  glClearStencil(1);
  glStencilFunc(comparison, 2, 0xff);
  glStencilOp(GL_INCR, GL_KEEP, operation);
}

constexpr Modes all_modes[] = {
    {"blend", Needs::any, blend_factors, [](GLenum factor) { blend(factor, GL_ONE_MINUS_SRC_ALPHA); }},
    {"blend", Needs::any, blend_equations, [](GLenum equation) { blend(GL_SRC_ALPHA, GL_ONE, equation); }},
    {"blend", Needs::desktop, dual_source_factors, [](GLenum factor) { blend(GL_SRC_ALPHA, factor); },
     "colour = tint; second = tint.wzyx;", "layout(location = 0, index = 1) out vec4 second;"},
    {"logic", Needs::desktop, logic_operations,
     [](GLenum operation) {
       glEnable(GL_COLOR_LOGIC_OP);
       glLogicOp(operation);
     },
     "colour = floor(tint * 3.9) / 3.0;"},  // Rounding must not flip bits.
    {"depth", Needs::any, comparisons,
     [](GLenum comparison) {
       glEnable(GL_DEPTH_TEST);
       glClearDepthf(0.55f);
       glDepthFunc(comparison);
     }},
    {"stencil", Needs::any, comparisons, [](GLenum comparison) { test_stencil(comparison, GL_INCR); }},
    {"stencil", Needs::any, stencil_operations, [](GLenum operation) { test_stencil(GL_GEQUAL, operation); }},
};

// Each runs with the depth test, at every number of samples.
struct Feature {
  const char* name;
  const char* body;
  void (*set)() = [] {};
};

constexpr Feature features[] = {
    {"plain", "colour = tint;"},
    {"blended", "colour = tint;", [] { blend(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA); }},
    {"colour_mask", "colour = tint;", [] { glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE); }},
    {"scissor", "colour = tint;",
     [] {
       glEnable(GL_SCISSOR_TEST);
       glScissor(3, 3, 700, 500);
     }},
    {"stencil", "colour = tint;", [] { test_stencil(GL_GEQUAL, GL_INCR); }},
    {"discard", "colour = tint; if (fract(uv.x * 9.1) + fract(uv.y * 7.1) < 0.7) discard;"},
    {"discard_first",
     "if (fract(uv.x * 9.1) + fract(uv.y * 7.1) < 1.1) discard;"
     "colour = pow(tint, vec4(2.2)) * exp(-uv.x) + 0.2 * sin(9.0 * normalize(tint));"},
    {"depth_output", "colour = tint; gl_FragDepth = gl_FragCoord.z + 0.1 * tint.x * tint.z;"},
    {"lit_depth_output",
     "colour = pow(tint, vec4(2.2)) * exp(-uv.x) + 0.2 * sin(9.0 * normalize(tint));"
     "gl_FragDepth = gl_FragCoord.z + 0.1 * tint.x * tint.z;"},
    {"sample_mask", "colour = tint; gl_SampleMask[0] = uv.x < 0.51 ? 5 : 255;"},
    {"alpha_to_coverage", "colour = tint;", [] { glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE); }},
    {"sample_shading", "colour = tint;",
     [] {
       glEnable(GL_SAMPLE_SHADING);
       glMinSampleShading(1);
     }},
};

// The step resolves into the window, so that the samples count for something.
Trial feature_trial(const Feature& feature, int samples, const Stage& stage) {
  const GLuint resolved = make_multisample_framebuffer(GL_RGBA8, 0, stage.size);
  const GLuint drawn = samples == 0 ? resolved : make_multisample_framebuffer(GL_RGBA8, samples, stage.size);
  for (const GLuint framebuffer : {resolved, drawn}) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(all_buffers);
  }
  use_sheet_program(fragment_shader(feature.body));
  glEnable(GL_DEPTH_TEST);
  feature.set();
  const auto copy = [=](GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    blit(stage.size, stage.size, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  };
  return {[=, sheets = sheets_trial(3)](int turn) {
            glBindFramebuffer(GL_FRAMEBUFFER, drawn);
            sheets.step(turn);
            if (samples != 0) copy(drawn, resolved);
          },
          [=] { copy(resolved, 0); }};
}

Trial advanced_blend_trial(GLenum equation) {
  use_sheet_program({GL_FRAGMENT_SHADER, R"(
      layout(blend_support_all_equations) out; in vec4 tint; out vec4 colour;
      void main() { colour = vec4(tint.rgb * tint.a, tint.a); })",
                     "GL_KHR_blend_equation_advanced"});
  blend(GL_ONE, GL_ZERO, equation);
  return sheets_trial(1);  // More would need a barrier between them.
}

Trial framebuffer_fetch_trial(const Stage&) {
  use_sheet_program({GL_FRAGMENT_SHADER, R"(
      in vec4 tint; layout(location = 0) inout vec4 colour;
      void main() { colour = mix(colour.yzxw, tint, 0.5); })",
                     "GL_EXT_shader_framebuffer_fetch"});
  return sheets_trial(3);
}

Trial blend_format_trial(const TextureFormat& format, const Stage& stage) {
  const GLuint texture = make_empty_texture(format, stage.size);
  attach(GL_FRAMEBUFFER, format, texture);
  if (format.is_srgb && stage.profile != Profile::es) glEnable(GL_FRAMEBUFFER_SRGB);
  use_sheet_program(fragment_shader(plain_body));
  blend(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  return {sheets_trial(3).step, [=] { show_texture(format, texture); }};
}

Trial four_targets_trial(const Stage& stage) {
  const TextureFormat format = texture_format(GL_RGBA8);
  constexpr GLenum buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};
  GLuint texture = 0;
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  for (const GLenum buffer : buffers)
    glFramebufferTexture(GL_FRAMEBUFFER, buffer, texture = make_empty_texture(format, stage.size), 0);
  glDrawBuffers(4, buffers);
  use_sheet_program(fragment_shader("colour = tint; more[0] = tint.yzwx; more[1] = tint.zwxy; more[2] = tint.wxyz;",
                                    "layout(location = 1) out vec4 more[3];"));
  return {sheets_trial(1).step, [=] { show_texture(format, texture); }};
}

}  // namespace

void add_fragment_cases(Catalog& catalog) {
  for (const Modes& modes : all_modes) {
    for (const Named& mode : modes.values) {
      catalog.add(modes.group, mode.name, modes.needs, [&](const Stage&) {
        use_sheet_program(fragment_shader(modes.body, modes.declarations));
        modes.set(mode.value);
        return sheets_trial(3);
      });
    }
  }
  for (const Named& equation : advanced_equations) {
    catalog.add("blend_advanced", equation.name, Needs::any,
                [&](const Stage&) { return advanced_blend_trial(equation.value); });
  }
  for (const GLenum internal :
       {GL_R8, GL_RGB565, GL_SRGB8_ALPHA8, GL_RGB10_A2, GL_R11F_G11F_B10F, GL_RGBA16F, GL_RGBA32F}) {
    const TextureFormat format = texture_format(internal);
    catalog.add("blend", format.name, Needs::any,
                [=](const Stage& stage) { return blend_format_trial(format, stage); });
  }
  for (const int samples : {0, 2, 4, 8}) {
    for (const Feature& feature : features) {
      catalog.add("samples_" + std::to_string(samples), feature.name, Needs::any,
                  [&, samples](const Stage& stage) { return feature_trial(feature, samples, stage); });
    }
  }
  catalog.add("samples_0", "four_targets", Needs::any, four_targets_trial);
  catalog.add("samples_0", "framebuffer_fetch", Needs::any, framebuffer_fetch_trial);
}

}  // namespace tessera::sweep
