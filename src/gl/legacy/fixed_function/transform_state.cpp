#include "gl/legacy/fixed_function/transform_state.h"

#include <bit>
#include <span>
#include <utility>

#include "base/float_environment.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/state_rows.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {
namespace {

// Stands for whichever mode is current.
constexpr GLenum current_mode = GL_NONE;

const MatrixStack* queried_stack(Context& context, GLenum mode) {
  TransformState& state = context.state<TransformState>();
  return state.checked_stack(context, mode == current_mode ? state.matrix_mode : mode);
}

template <GLenum mode, bool transposed = false>
void put_matrix(Context& context, GLuint, OutputValues out) {
  if (const MatrixStack* stack = queried_stack(context, mode))
    out.put_floats(std::bit_cast<std::array<float, 16>>(transposed ? stack->top().transposed() : stack->top()));
}

template <GLenum mode>
constexpr StateVariable matrix_bits_row(GLenum name) {
  const auto read = [](Context& context, GLuint, OutputValues out) {
    const MatrixStack* stack = queried_stack(context, mode);
    for (size_t i = 0; stack && i < 16; ++i) out.put_bits(std::bit_cast<uint32_t>(stack->top().columns[i / 4][i % 4]));
  };
  return {.name = name, .read = read, .apis = es1_only};
}

template <GLenum mode>
void put_depth(Context& context, GLuint, OutputValues out) {
  if (const MatrixStack* stack = queried_stack(context, mode)) out.put(stack->depth());
}

constexpr StateVariable transform_variables[] = {
    member_row<&TransformState::matrix_mode>(GL_MATRIX_MODE),
    {GL_MODELVIEW_MATRIX, put_matrix<GL_MODELVIEW>},
    {GL_PROJECTION_MATRIX, put_matrix<GL_PROJECTION>},
    {GL_TEXTURE_MATRIX, put_matrix<GL_TEXTURE>},
    {GL_CURRENT_MATRIX_ARB, put_matrix<current_mode>},
    {GL_TRANSPOSE_MODELVIEW_MATRIX, put_matrix<GL_MODELVIEW, true>},
    {GL_TRANSPOSE_PROJECTION_MATRIX, put_matrix<GL_PROJECTION, true>},
    {GL_TRANSPOSE_TEXTURE_MATRIX, put_matrix<GL_TEXTURE, true>},
    {GL_TRANSPOSE_CURRENT_MATRIX_ARB, put_matrix<current_mode, true>},
    matrix_bits_row<GL_MODELVIEW>(GL_MODELVIEW_MATRIX_FLOAT_AS_INT_BITS_OES),
    matrix_bits_row<GL_PROJECTION>(GL_PROJECTION_MATRIX_FLOAT_AS_INT_BITS_OES),
    matrix_bits_row<GL_TEXTURE>(GL_TEXTURE_MATRIX_FLOAT_AS_INT_BITS_OES),
    {GL_MODELVIEW_STACK_DEPTH, put_depth<GL_MODELVIEW>},
    {GL_PROJECTION_STACK_DEPTH, put_depth<GL_PROJECTION>},
    {GL_TEXTURE_STACK_DEPTH, put_depth<GL_TEXTURE>},
    {GL_CURRENT_MATRIX_STACK_DEPTH_ARB, put_depth<current_mode>},
    constant_row<max_matrix_stack_depth>(GL_MAX_MODELVIEW_STACK_DEPTH),
    constant_row<max_matrix_stack_depth>(GL_MAX_PROJECTION_STACK_DEPTH),
    constant_row<max_matrix_stack_depth>(GL_MAX_TEXTURE_STACK_DEPTH),
    constant_row<max_matrix_stack_depth>(GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB),
    constant_row<max_program_matrices>(GL_MAX_PROGRAM_MATRICES_ARB),
};

constexpr Capability transform_capabilities[] = {
    flag_row<&TransformState::normalize, Dirty::fixed_function>(GL_NORMALIZE),
    flag_row<&TransformState::rescale_normal, Dirty::fixed_function>(GL_RESCALE_NORMAL),
};

}  // namespace

std::span<const StateVariable> TransformState::variables() const { return transform_variables; }
std::span<const Capability> TransformState::capabilities() const { return transform_capabilities; }

void TransformState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_TRANSFORM_BIT)) saved.keep(Dirty::uniforms, matrix_mode, clip_planes);
}

MatrixStack* TransformState::checked_stack(Context& context, GLenum mode) {
  if (mode == GL_MODELVIEW) return &modelview;
  if (mode == GL_PROJECTION) return &projection;
  if (mode != GL_TEXTURE) return &programs[mode - GL_MATRIX0_ARB];
  const std::optional<uint32_t> unit = checked_coordinate_unit(context);
  return unit ? &textures[*unit] : nullptr;
}

void TransformState::note_change(Context& context) {
  context.mark_dirty(Dirty::uniforms);
  product_is_current_ = false;
  if (matrix_mode != GL_TEXTURE) return;
  const DefaultFloatEnvironment environment;  // Comparing can trap, and the entry point of glPopMatrix sets none.
  const uint32_t unit = context.state<TextureState>().active_unit;
  update_bit(context, texture_matrices, unit, textures[unit].top() != Matrix{}, Dirty::fixed_function);
}

const MatrixStack& TransformState::modelview_projection() {
  if (!std::exchange(product_is_current_, true)) product_.load(projection.top() * modelview.top());
  return product_;
}

std::optional<uint32_t> checked_coordinate_unit(Context& context) {
  const uint32_t unit = context.state<TextureState>().active_unit;
  if (unit < shader::limits::max_texture_coordinates) return unit;
  context.raise(GL_INVALID_OPERATION, "the active texture unit is {}, but only {} have texture coordinates", unit,
                shader::limits::max_texture_coordinates);
  return std::nullopt;
}

}  // namespace tessera::gl
