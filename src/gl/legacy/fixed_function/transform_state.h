#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "gl/chapter.h"
#include "gl/legacy/fixed_function/matrix.h"
#include "shader/limits.h"

namespace tessera::gl {

inline constexpr uint32_t max_matrix_stack_depth = 32;
using shader::limits::max_program_matrices;

class MatrixStack {
 public:
  const Matrix& top() const { return top_; }
  const Matrix& inverse() const { return inverse_ ? *inverse_ : inverse_.emplace(top_.inverse()); }
  size_t depth() const { return below_.size() + 1; }

  void load(const Matrix& matrix) {
    top_ = matrix;
    inverse_.reset();
  }
  void push() { below_.push_back(top_); }
  void pop() {
    load(below_.back());
    below_.pop_back();
  }

  // A plane in the space that this matrix transforms to.
  Vec4 transform_plane(const Vec4& plane) const { return inverse().transposed() * plane; }

 private:
  Matrix top_;
  mutable std::optional<Matrix> inverse_;
  std::vector<Matrix> below_;
};

// GL 3.3 compatibility, 2.12.
struct TransformState : ChapterState {
  static constexpr Chapter chapter = Chapter::transform;
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  // The stack of a matrix mode. Raises an error and gives null for a texture unit that has none.
  MatrixStack* checked_stack(Context& context, GLenum mode);
  // Call this after changing a stack of the current mode.
  void note_change(Context& context);
  // Its top is the product of the projection and the modelview matrix.
  const MatrixStack& modelview_projection();

  GLenum matrix_mode = GL_MODELVIEW;
  MatrixStack modelview;
  MatrixStack projection;
  std::array<MatrixStack, shader::limits::max_texture_coordinates> textures;
  std::array<MatrixStack, max_program_matrices> programs;
  uint8_t texture_matrices = 0;  // A bit for each that is not the identity.

  bool normalize = false;
  bool rescale_normal = false;
  std::array<Vec4, shader::limits::max_clip_distances> clip_planes{};  // In eye space.

 private:
  MatrixStack product_;
  bool product_is_current_ = true;
};

// The active texture unit, if it has texture coordinates. Otherwise raises GL_INVALID_OPERATION.
std::optional<uint32_t> checked_coordinate_unit(Context& context);

}  // namespace tessera::gl
