#include "gl/state/fragment_state.h"

#include <algorithm>
#include <span>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/pixels/pixel_state.h"
#include "gl/state/fragment_enums.h"
#include "gl/state_rows.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

using shader::limits::max_draw_buffers;

FragmentState& fragment(Context& context) { return context.state<FragmentState>(); }

// Every stencil format has eight bits.
uint8_t clamped_reference(const StencilFace& face) { return static_cast<uint8_t>(std::clamp(face.reference, 0, 0xff)); }

template <auto face, auto member>
constexpr StateVariable stencil_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) { out.put_bits(face(context).*member); }};
}

template <auto face>
constexpr StateVariable stencil_reference_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) { out.put(clamped_reference(face(context))); }};
}

template <auto rules, auto member>
constexpr StateVariable output_row(GLenum name) {
  return {name,
          [](Context& context, GLuint index, OutputValues out) { out.put(member_of(context, rules)[index].*member); }};
}

template <GLenum BlendFactors::* member>
constexpr auto factor_row = output_row<&FragmentState::blend_factors, member>;
template <GLenum BlendEquations::* member>
constexpr auto equation_row = output_row<&FragmentState::blend_equations, member>;

constexpr StateVariable indexed(const StateVariable& row) { return {row.name, row.read, max_draw_buffers}; }

void put_write_mask(Context& context, GLuint index, OutputValues out) {
  for (int channel = 0; channel < 4; ++channel) out.put(fragment(context).color_masks[index] >> channel & 1);
}

void put_scissor(Context& context, GLuint index, OutputValues out) {
  const WindowRect& area = fragment(context).scissors[index];
  out.put(area.x, area.y, area.width, area.height);
}

// A capability with a bit of `member` for each index.
template <auto member, Dirty dirty, uint32_t count>
constexpr Capability indexed_bits_row(GLenum name) {
  const auto read = [](Context& context, GLuint index) { return (member_of(context, member) >> index & 1) != 0; };
  const auto write = [](Context& context, uint32_t indices, bool enabled) {
    auto& bits = member_of(context, member);
    update(context, bits, (enabled ? bits | indices : bits & ~indices) & ((1u << count) - 1), dirty);
  };
  return {name, read, write, count};
}

const StencilFace& front(Context& context) { return fragment(context).active_stencil(); }
const StencilFace& back(Context& context) { return fragment(context).back_stencil; }

constexpr StateVariable fragment_variables[] = {
    {GL_SCISSOR_BOX, put_scissor},
    {GL_SCISSOR_BOX, put_scissor, max_viewports},
    legacy(member_row<&FragmentState::active_stencil_face>(GL_ACTIVE_STENCIL_FACE_EXT)),
    {GL_DEPTH_BOUNDS_EXT,
     [](Context& context, GLuint, OutputValues out) {
       out.put_normalized(fragment(context).depth_bounds.near);
       out.put_normalized(fragment(context).depth_bounds.far);
     }},
    stencil_row<front, &StencilFace::function>(GL_STENCIL_FUNC),
    stencil_reference_row<front>(GL_STENCIL_REF),
    stencil_row<front, &StencilFace::value_mask>(GL_STENCIL_VALUE_MASK),
    stencil_row<front, &StencilFace::write_mask>(GL_STENCIL_WRITEMASK),
    stencil_row<front, &StencilFace::on_fail>(GL_STENCIL_FAIL),
    stencil_row<front, &StencilFace::on_depth_fail>(GL_STENCIL_PASS_DEPTH_FAIL),
    stencil_row<front, &StencilFace::on_pass>(GL_STENCIL_PASS_DEPTH_PASS),
    stencil_row<back, &StencilFace::function>(GL_STENCIL_BACK_FUNC),
    stencil_reference_row<back>(GL_STENCIL_BACK_REF),
    stencil_row<back, &StencilFace::value_mask>(GL_STENCIL_BACK_VALUE_MASK),
    stencil_row<back, &StencilFace::write_mask>(GL_STENCIL_BACK_WRITEMASK),
    stencil_row<back, &StencilFace::on_fail>(GL_STENCIL_BACK_FAIL),
    stencil_row<back, &StencilFace::on_depth_fail>(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
    stencil_row<back, &StencilFace::on_pass>(GL_STENCIL_BACK_PASS_DEPTH_PASS),
    member_row<&FragmentState::depth_function>(GL_DEPTH_FUNC),
    member_row<&FragmentState::depth_write>(GL_DEPTH_WRITEMASK),
    factor_row<&BlendFactors::source_rgb>(GL_BLEND_SRC),
    factor_row<&BlendFactors::source_rgb>(GL_BLEND_SRC_RGB),
    factor_row<&BlendFactors::source_alpha>(GL_BLEND_SRC_ALPHA),
    factor_row<&BlendFactors::destination_rgb>(GL_BLEND_DST),
    factor_row<&BlendFactors::destination_rgb>(GL_BLEND_DST_RGB),
    factor_row<&BlendFactors::destination_alpha>(GL_BLEND_DST_ALPHA),
    equation_row<&BlendEquations::rgb>(GL_BLEND_EQUATION_RGB),
    equation_row<&BlendEquations::alpha>(GL_BLEND_EQUATION_ALPHA),
    indexed(factor_row<&BlendFactors::source_rgb>(GL_BLEND_SRC_RGB)),
    indexed(factor_row<&BlendFactors::source_alpha>(GL_BLEND_SRC_ALPHA)),
    indexed(factor_row<&BlendFactors::destination_rgb>(GL_BLEND_DST_RGB)),
    indexed(factor_row<&BlendFactors::destination_alpha>(GL_BLEND_DST_ALPHA)),
    indexed(equation_row<&BlendEquations::rgb>(GL_BLEND_EQUATION_RGB)),
    indexed(equation_row<&BlendEquations::alpha>(GL_BLEND_EQUATION_ALPHA)),
    indexed(factor_row<&BlendFactors::source_rgb>(GL_BLEND_SRC)),
    indexed(factor_row<&BlendFactors::destination_rgb>(GL_BLEND_DST)),
    {GL_BLEND_COLOR,
     [](Context& context, GLuint, OutputValues out) { put_state_color(context, fragment(context).blend_color, out); }},
    member_row<&FragmentState::logic_op_mode>(GL_LOGIC_OP_MODE),
    {GL_COLOR_WRITEMASK, put_write_mask},
    {GL_COLOR_WRITEMASK, put_write_mask, max_draw_buffers},
};

constexpr Capability fragment_capabilities[] = {
    indexed_bits_row<&FragmentState::scissor_tests, Dirty::viewport, max_viewports>(GL_SCISSOR_TEST),
    flag_row<&FragmentState::depth_bounds_test, Dirty::depth_stencil>(GL_DEPTH_BOUNDS_TEST_EXT),
    flag_row<&FragmentState::coherent_blending, Dirty::none>(GL_BLEND_ADVANCED_COHERENT_KHR),
    legacy(flag_row<&FragmentState::two_sided_stencil, Dirty::depth_stencil>(GL_STENCIL_TEST_TWO_SIDE_EXT)),
    flag_row<&FragmentState::stencil_test, Dirty::depth_stencil>(GL_STENCIL_TEST),
    flag_row<&FragmentState::depth_test, Dirty::depth_stencil>(GL_DEPTH_TEST),
    indexed_bits_row<&FragmentState::blends, Dirty::blend, max_draw_buffers>(GL_BLEND),
    flag_row<&FragmentState::framebuffer_srgb, Dirty::framebuffer>(GL_FRAMEBUFFER_SRGB),
    flag_row<&FragmentState::dither, Dirty::none>(GL_DITHER),
    flag_row<&FragmentState::logic_op, Dirty::blend>(GL_COLOR_LOGIC_OP),
    legacy(flag_row<&FragmentState::index_logic_op, Dirty::none>(GL_INDEX_LOGIC_OP)),
};

render::StencilFace to_stencil_face(const StencilFace& face) {
  return {
      .comparison = *to_comparison(face.function),
      .on_fail = *to_stencil_op(face.on_fail),
      .on_depth_fail = *to_stencil_op(face.on_depth_fail),
      .on_pass = *to_stencil_op(face.on_pass),
      .reference = clamped_reference(face),
      .compare_mask = static_cast<uint8_t>(face.value_mask),
      .write_mask = static_cast<uint8_t>(face.write_mask),
  };
}

render::DepthStencilState to_depth_stencil_state(const FragmentState& state) {
  return {
      .tests_depth = state.depth_test,
      .writes_depth = state.depth_write,
      .depth_comparison = *to_comparison(state.depth_function),
      .tests_depth_bounds = state.depth_bounds_test,
      .depth_bounds = {static_cast<float>(state.depth_bounds.near), static_cast<float>(state.depth_bounds.far)},
      .tests_stencil = state.stencil_test,
      .front = to_stencil_face(state.front_stencil),
      .back = to_stencil_face(state.two_sided_stencil ? state.two_sided_back_stencil : state.back_stencil),
  };
}

kernels::BlendRule to_blend_rule(GLenum source, GLenum destination, GLenum equation) {
  return {*to_blend_factor(source), *to_blend_factor(destination),
          to_blend_equation(equation).value_or(kernels::BlendEquation::add)};
}

kernels::BlendState to_blend_state(const FragmentState& state, uint32_t index) {
  const BlendFactors& factors = state.blend_factors[index];
  const BlendEquations& equations = state.blend_equations[index];
  return {
      .blends = (state.blends >> index & 1) != 0,
      .color = to_blend_rule(factors.source_rgb, factors.destination_rgb, equations.rgb),
      .alpha = to_blend_rule(factors.source_alpha, factors.destination_alpha, equations.alpha),
      .advanced = to_advanced_blend(equations.rgb),
      .uses_logic_op = state.logic_op,
      .logic_op = *to_logic_op(state.logic_op_mode),
      .write_mask = state.color_masks[index],
  };
}

render::ColorState to_color_state(const FragmentState& state) {
  render::ColorState color = {.blend_constant = state.blend_color};
  for (uint32_t index = 0; index < max_draw_buffers; ++index) color.targets[index] = to_blend_state(state, index);
  return color;
}

}  // namespace

std::span<const StateVariable> FragmentState::variables() const { return fragment_variables; }
std::span<const Capability> FragmentState::capabilities() const { return fragment_capabilities; }

void FragmentState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_SCISSOR_BIT)) saved.keep(Dirty::viewport, scissors);
  if (saved.has(GL_STENCIL_BUFFER_BIT))
    saved.keep(Dirty::depth_stencil, front_stencil, back_stencil, two_sided_back_stencil, active_stencil_face);
  if (saved.has(GL_DEPTH_BUFFER_BIT)) saved.keep(Dirty::depth_stencil, depth_function, depth_write, depth_bounds);
  if (saved.has(GL_COLOR_BUFFER_BIT))
    saved.keep(Dirty::blend, blend_factors, blend_equations, color_masks, blend_color, logic_op_mode);
}

bool check_blending(Context& context, uint32_t draw_buffer_count, uint16_t advanced_blends) {
  constexpr uint32_t limit = shader::limits::max_dual_source_draw_buffers;
  const FragmentState& state = fragment(context);
  for (uint32_t index = 0; index < draw_buffer_count; ++index) {
    if (!(state.blends >> index & 1)) continue;
    const kernels::BlendState blend = to_blend_state(state, index);
    const EnumName equation{state.blend_equations[index].rgb};
    if (draw_buffer_count > limit && kernels::reads_second_source(blend)) {
      return context.reject(GL_INVALID_OPERATION, "blending from two sources allows only {} draw buffer", limit);
    }
    if (blend.advanced == kernels::AdvancedBlend::none) continue;
    if (draw_buffer_count > 1) {
      return context.reject(GL_INVALID_OPERATION, "{} allows only one draw buffer", equation);
    }
    if (!(advanced_blends >> (static_cast<uint32_t>(blend.advanced) - 1) & 1)) {
      return context.reject(GL_INVALID_OPERATION, "the fragment shader has no blend_support layout for {}", equation);
    }
  }
  return true;
}

void flush_fragment_state(Context& context) {
  if (context.is_dirty(Dirty::depth_stencil))
    context.recorder().set_depth_stencil_state(to_depth_stencil_state(fragment(context)));
  if (context.is_dirty(Dirty::blend)) context.recorder().set_color_state(to_color_state(fragment(context)));
}

}  // namespace tessera::gl
