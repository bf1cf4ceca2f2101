#include "gl/legacy/fixed_function/transform_api.h"

#include <array>
#include <cmath>
#include <cstring>

#include "gl/legacy/fixed_function/parameters.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

MatrixStack* current_stack(Context& context) {
  TransformState& state = context.state<TransformState>();
  return state.checked_stack(context, state.matrix_mode);
}

// `change(Matrix&)` works on a copy of the current matrix.
template <class Change>
void change_top(Context& context, const Change& change) {
  MatrixStack* stack = current_stack(context);
  if (!stack) return;
  Matrix matrix = stack->top();
  change(matrix);
  stack->load(matrix);
  context.state<TransformState>().note_change(context);
}

void load(Context& context, const Matrix& matrix) {
  change_top(context, [&](Matrix& top) { top = matrix; });
}

void multiply(Context& context, const Matrix& matrix) {
  change_top(context, [&](Matrix& top) { top = top * matrix; });
}

Matrix read_matrix(InputValues values, bool transposed) {
  Matrix matrix;
  if (values.floats()) {
    std::memcpy(matrix.columns.data(), values.floats(), sizeof matrix.columns);
  } else {
    for (size_t i = 0; i < 16; ++i) matrix.columns[i / 4][i % 4] = values.as_float(i);
  }
  return transposed ? matrix.transposed() : matrix;
}

float ratio(double numerator, double denominator) { return static_cast<float>(numerator / denominator); }

bool check_volume(Context& context, double width, double height, double depth) {
  return (width != 0 && height != 0 && depth != 0) ||
         context.reject(GL_INVALID_VALUE, "two opposite planes of the view volume are the same");
}

Vec4* checked_clip_plane(Context& context, GLenum plane) {
  auto& planes = context.state<TransformState>().clip_planes;
  if (plane - GL_CLIP_PLANE0 < planes.size()) return &planes[plane - GL_CLIP_PLANE0];
  context.raise(GL_INVALID_ENUM, "{} is not one of the {} clip planes", EnumName{plane}, planes.size());
  return nullptr;
}

}  // namespace

void matrix_mode(Context& context, GLenum mode) {
  if (!context.admits(mode) || (mode != GL_MODELVIEW && mode != GL_PROJECTION && mode != GL_TEXTURE &&
                                mode - GL_MATRIX0_ARB >= max_program_matrices)) {
    return context.raise(GL_INVALID_ENUM, "{} is not a matrix mode", EnumName{mode});
  }
  context.state<TransformState>().matrix_mode = mode;
}

void push_matrix(Context& context) {
  MatrixStack* stack = current_stack(context);
  if (!stack) return;
  if (stack->depth() == max_matrix_stack_depth) {
    return context.raise(GL_STACK_OVERFLOW, "the stack already holds {} matrices", max_matrix_stack_depth);
  }
  stack->push();
}

void pop_matrix(Context& context) {
  MatrixStack* stack = current_stack(context);
  if (!stack) return;
  if (stack->depth() == 1) return context.raise(GL_STACK_UNDERFLOW, "the stack holds only the current matrix");
  stack->pop();
  context.state<TransformState>().note_change(context);
}

void load_identity(Context& context) { load(context, {}); }

void load_matrix(Context& context, InputValues values, bool transposed) {
  load(context, read_matrix(values, transposed));
}

void multiply_matrix(Context& context, InputValues values, bool transposed) {
  multiply(context, read_matrix(values, transposed));
}

void rotate(Context& context, double degrees, double x, double y, double z) {
  multiply(context, rotation(degrees, x, y, z));
}

void translate(Context& context, float x, float y, float z) {
  change_top(context, [&](Matrix& top) { top.columns[3] = top * Vec4{x, y, z, 1}; });
}

void scale(Context& context, float x, float y, float z) {
  const std::array factors = {x, y, z};
  change_top(context, [&](Matrix& top) {
    for (size_t axis = 0; axis < factors.size(); ++axis) {
      for (float& element : top.columns[axis]) element *= factors[axis];
    }
  });
}

void frustum(Context& context, double left, double right, double bottom, double top, double near, double far) {
  const double width = right - left, height = top - bottom, depth = far - near;
  if (!(near > 0 && far > 0)) {
    return context.raise(GL_INVALID_VALUE, "near is {} and far is {}, but both must be positive", near, far);
  }
  if (!check_volume(context, width, height, depth)) return;
  multiply(context, {{{{ratio(2 * near, width), 0, 0, 0},
                       {0, ratio(2 * near, height), 0, 0},
                       {ratio(right + left, width), ratio(top + bottom, height), -ratio(far + near, depth), -1},
                       {0, 0, -ratio(2 * far * near, depth), 0}}}});
}

void ortho(Context& context, double left, double right, double bottom, double top, double near, double far) {
  const double width = right - left, height = top - bottom, depth = far - near;
  if (!check_volume(context, width, height, depth)) return;
  multiply(context, {{{{ratio(2, width), 0, 0, 0},
                       {0, ratio(2, height), 0, 0},
                       {0, 0, ratio(-2, depth), 0},
                       {-ratio(right + left, width), -ratio(top + bottom, height), -ratio(far + near, depth), 1}}}});
}

// Returns a bit for each element that is not a finite number.
GLbitfield query_matrixx_oes(Context& context, GLfixed* mantissas, GLint* exponents) {
  const MatrixStack* stack = current_stack(context);
  GLbitfield invalid = 0;
  for (size_t i = 0; stack && mantissas && exponents && i < 16; ++i) {
    const float element = stack->top().columns[i / 4][i % 4];
    invalid |= uint32_t{!std::isfinite(element)} << i;
    mantissas[i] = static_cast<GLfixed>(std::frexp(std::isfinite(element) ? element : 0, &exponents[i]) * fixed_one);
  }
  return invalid;
}

void clip_plane(Context& context, GLenum name, InputValues equation) {
  if (Vec4* plane = checked_clip_plane(context, name)) {
    update(context, *plane, context.state<TransformState>().modelview.transform_plane(read_vector(equation)),
           Dirty::uniforms);
  }
}

void get_clip_plane(Context& context, GLenum name, OutputValues out) {
  if (const Vec4* plane = checked_clip_plane(context, name)) put_vector(out, *plane);
}

}  // namespace tessera::gl
