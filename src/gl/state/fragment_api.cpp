#include "gl/state/fragment_api.h"

#include <algorithm>
#include <type_traits>

#include "gl/checks.h"
#include "gl/state/fragment_enums.h"
#include "gl/state/fragment_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

template <auto parse, class... Enums>
bool check_each(Context& context, const char* noun, Enums... values) {
  const auto check = [&](GLenum value) {
    return (parse(value) && context.admits(value)) ||
           context.reject(GL_INVALID_ENUM, "{} is not a {}", EnumName{value}, noun);
  };
  return (check(values) && ...);
}

template <class Change>
void change_stencil(Context& context, StencilFaces face, const Change& change) {
  if (face && !check_enum(context, "face", *face, {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK})) return;
  FragmentState& state = context.state<FragmentState>();
  if (!face && state.active_stencil_face == GL_BACK) {
    change(state.two_sided_back_stencil);
  } else {
    if (face != GL_BACK) change(state.front_stencil);
    if (face != GL_FRONT) change(state.back_stencil);
  }
  context.mark_dirty(Dirty::depth_stencil);
}

template <class T>
void set_for_buffers(Context& context, DrawBuffers buffers, PerDrawBuffer<T> FragmentState::* member,
                     std::type_identity_t<T> value) {
  PerDrawBuffer<T>& values = member_of(context, member);
  if (buffers) {
    if (check_index(context, "buf", *buffers, values.size())) update(context, values[*buffers], value, Dirty::blend);
  } else if (std::ranges::any_of(values, [&](const T& old) { return old != value; })) {
    begin_change(context, Dirty::blend);
    values.fill(value);
  }
}

}  // namespace

void stencil_func(Context& context, StencilFaces face, GLenum function, GLint reference, GLuint mask) {
  if (!check_comparison(context, function)) return;
  change_stencil(context, face, [&](StencilFace& stencil) {
    stencil.function = function;
    stencil.reference = reference;
    stencil.value_mask = mask;
  });
}

void stencil_op(Context& context, StencilFaces face, GLenum on_fail, GLenum on_depth_fail, GLenum on_pass) {
  if (!check_each<to_stencil_op>(context, "stencil operation", on_fail, on_depth_fail, on_pass)) return;
  change_stencil(context, face, [&](StencilFace& stencil) {
    stencil.on_fail = on_fail;
    stencil.on_depth_fail = on_depth_fail;
    stencil.on_pass = on_pass;
  });
}

void stencil_mask(Context& context, StencilFaces face, GLuint mask) {
  change_stencil(context, face, [&](StencilFace& stencil) { stencil.write_mask = mask; });
}

void stencil_func_separate_ati(Context& context, GLenum front_function, GLenum back_function, GLint reference,
                               GLuint mask) {
  if (!check_comparison(context, front_function) || !check_comparison(context, back_function)) return;
  stencil_func(context, GL_FRONT, front_function, reference, mask);
  stencil_func(context, GL_BACK, back_function, reference, mask);
}

void active_stencil_face_ext(Context& context, GLenum face) {
  if (check_enum(context, "face", face, {GL_FRONT, GL_BACK})) context.state<FragmentState>().active_stencil_face = face;
}

void depth_func(Context& context, GLenum function) {
  if (!check_comparison(context, function)) return;
  update(context, context.state<FragmentState>().depth_function, function, Dirty::depth_stencil);
}

void depth_mask(Context& context, GLboolean writes) {
  update(context, context.state<FragmentState>().depth_write, writes, Dirty::depth_stencil);
}

void depth_bounds_ext(Context& context, GLdouble least, GLdouble most) {
  if (least > most) return context.raise(GL_INVALID_VALUE, "zmin is {}, but must not exceed zmax, {}", least, most);
  update(context, context.state<FragmentState>().depth_bounds, {clamp_to_unit(least), clamp_to_unit(most)},
         Dirty::depth_stencil);
}

void blend_func(Context& context, DrawBuffers buffers, GLenum source_rgb, GLenum destination_rgb, GLenum source_alpha,
                GLenum destination_alpha) {
  if (!check_each<to_blend_factor>(context, "blend factor", source_rgb, destination_rgb, source_alpha,
                                   destination_alpha))
    return;
  set_for_buffers(context, buffers, &FragmentState::blend_factors,
                  {source_rgb, destination_rgb, source_alpha, destination_alpha});
}

void blend_equation(Context& context, DrawBuffers buffers, GLenum equation) {
  if (to_advanced_blend(equation) == kernels::AdvancedBlend::none || context.is_es1())
    return blend_equation_separate(context, buffers, equation, equation);
  set_for_buffers(context, buffers, &FragmentState::blend_equations, {equation, equation});
}

void blend_equation_separate(Context& context, DrawBuffers buffers, GLenum rgb, GLenum alpha) {
  if (!check_each<to_blend_equation>(context, "blend equation", rgb, alpha)) return;
  set_for_buffers(context, buffers, &FragmentState::blend_equations, {rgb, alpha});
}

void blend_color(Context& context, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  update(context, context.state<FragmentState>().blend_color, {red, green, blue, alpha}, Dirty::blend);
}

void logic_op(Context& context, GLenum mode) {
  if (!check_each<to_logic_op>(context, "logical operation", mode)) return;
  update(context, context.state<FragmentState>().logic_op_mode, mode, Dirty::blend);
}

void color_mask(Context& context, DrawBuffers buffers, bool red, bool green, bool blue, bool alpha) {
  set_for_buffers(context, buffers, &FragmentState::color_masks, red | green << 1 | blue << 2 | alpha << 3);
}

}  // namespace tessera::gl
