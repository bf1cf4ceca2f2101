#pragma once

#include <array>
#include <span>

#include "gl/chapter.h"
#include "gl/legacy/evaluators/bezier.h"

namespace tessera::gl {

struct EvaluatorState final : ChapterState {
  static constexpr Chapter chapter = Chapter::evaluators;
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  // In the order of GL_MAP1_COLOR_4 to GL_MAP1_VERTEX_4.
  enum Quantity : uint8_t {
    color,
    index,
    normal,
    texture_1,
    texture_2,
    texture_3,
    texture_4,
    vertex_3,
    vertex_4,
    count
  };

  struct Map {
    bool is_enabled = false;
    BezierPatch patch;  // Has no points until it is first needed.
  };

  struct GridAxis {
    float first = 0;
    float last = 1;
    GLint segments = 1;
  };

  // For curves, and for surfaces.
  struct Evaluator {
    std::array<Map, Quantity::count> maps;
    std::array<GridAxis, 2> grid;
  };
  std::array<Evaluator, 2> evaluators;
  bool auto_normal = false;
};

// Of curves, and of surfaces. The other targets follow in the order of the quantities.
inline constexpr GLenum first_map_targets[] = {GL_MAP1_COLOR_4, GL_MAP2_COLOR_4};

EvaluatorState::Evaluator& evaluator_of(Context& context, int dimensions);

}  // namespace tessera::gl
