#include "gl/draw/patch_api.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "gl/checks.h"
#include "gl/draw/patch_state.h"
#include "gl/state_rows.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

template <auto member>
constexpr StateVariable array_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            for (const float value : context.state<PatchState>().*member) out.put(value);
          }};
}

constexpr StateVariable patch_variables[] = {
    {GL_PATCH_VERTICES,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<PatchState>().vertices); }},
    array_row<&PatchState::outer_levels>(GL_PATCH_DEFAULT_OUTER_LEVEL),
    array_row<&PatchState::inner_levels>(GL_PATCH_DEFAULT_INNER_LEVEL),
    array_row<&PatchState::bounding_box>(GL_PRIMITIVE_BOUNDING_BOX_ARB),
    constant_row<true>(GL_PRIMITIVE_RESTART_FOR_PATCHES_SUPPORTED),
};

}  // namespace

std::span<const StateVariable> PatchState::variables() const { return patch_variables; }

void patch_parameteri(Context& context, GLenum parameter, GLint value) {
  if (!check_enum(context, "pname", parameter, {GL_PATCH_VERTICES})) return;
  if (value <= 0 || static_cast<uint32_t>(value) > ir::max_patch_vertices) {
    return context.raise(GL_INVALID_VALUE, "value is {}, but must be from 1 to {}", value, ir::max_patch_vertices);
  }
  PatchState& state = context.state<PatchState>();
  if (std::exchange(state.vertices, value) != static_cast<uint32_t>(value)) context.recorder().set_patch_state(state);
}

void patch_parameterfv(Context& context, GLenum parameter, const GLfloat* values) {
  if (!check_enum(context, "pname", parameter, {GL_PATCH_DEFAULT_OUTER_LEVEL, GL_PATCH_DEFAULT_INNER_LEVEL}) || !values)
    return;
  PatchState& state = context.state<PatchState>();
  const std::span<float> levels =
      parameter == GL_PATCH_DEFAULT_OUTER_LEVEL ? std::span<float>(state.outer_levels) : state.inner_levels;
  std::copy_n(values, levels.size(), levels.begin());
  context.recorder().set_patch_state(state);
}

void primitive_bounding_box(Context& context, const GLfloat* corners) {
  std::array<float, 8>& box = context.state<PatchState>().bounding_box;
  std::copy_n(corners, box.size(), box.begin());
}

}  // namespace tessera::gl
