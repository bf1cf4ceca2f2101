#include "gl/legacy/evaluators/evaluator_api.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "gl/checks.h"
#include "gl/legacy/evaluators/evaluator_state.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/legacy/lists/recording.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

using Evaluator = EvaluatorState::Evaluator;
using Point = BezierPatch::Point;
using Quantity = EvaluatorState::Quantity;

struct QuantityInfo {
  uint32_t location;
  int size;
  Point initial = {0, 0, 0, 1};
};
constexpr QuantityInfo quantities[Quantity::count] = {
    {legacy_attribute::color, 4, {1, 1, 1, 1}},
    {legacy_attribute::color_index, 1, {1, 0, 0, 1}},
    {legacy_attribute::normal, 3, {0, 0, 1, 1}},
    {legacy_attribute::texture_coordinate, 1},
    {legacy_attribute::texture_coordinate, 2},
    {legacy_attribute::texture_coordinate, 3},
    {legacy_attribute::texture_coordinate, 4},
    {legacy_attribute::position, 3},
    {legacy_attribute::position, 4},
};

int dimensions_of(GLenum target) { return target < GL_MAP2_COLOR_4 ? 1 : 2; }

std::optional<Quantity> quantity_of(GLenum target, int dimensions) {
  const GLenum distance = target - first_map_targets[dimensions - 1];
  return distance < Quantity::count ? std::optional(static_cast<Quantity>(distance)) : std::nullopt;
}

const BezierPatch& patch_of(Evaluator& evaluator, Quantity quantity) {
  BezierPatch& patch = evaluator.maps[quantity].patch;
  if (patch.points.empty()) patch.points = {quantities[quantity].initial};
  return patch;
}

struct GivenAxis {
  BezierPatch::Axis axis;
  GLint stride = 0;
};

bool check_axis(Context& context, char name, const GivenAxis& given, int size) {
  if (given.axis.first == given.axis.last) return context.reject(GL_INVALID_VALUE, "{0}1 and {0}2 are equal", name);
  if (given.axis.order < 1 || given.axis.order > max_evaluator_order) {
    return context.reject(GL_INVALID_VALUE, "the order in {} is {}, but must be from 1 to {}", name, given.axis.order,
                          max_evaluator_order);
  }
  return given.stride >= size || context.reject(GL_INVALID_VALUE, "the stride in {} is {}, but a point has {} values",
                                                name, given.stride, size);
}

void define_map(Context& context, int dimensions, GLenum target, GivenAxis u, GivenAxis v, InputValues values) {
  const std::optional<Quantity> quantity = quantity_of(target, dimensions);
  if (!quantity) {
    return context.raise(GL_INVALID_ENUM, "target {} is not a map of {} dimensions", EnumName{target}, dimensions);
  }
  const int size = quantities[*quantity].size;
  if (!check_axis(context, 'u', u, size) || (dimensions == 2 && !check_axis(context, 'v', v, size))) return;
  if (context.state<TextureState>().active_unit != 0) {
    return context.raise(GL_INVALID_OPERATION, "maps can be defined only while the active texture is GL_TEXTURE0");
  }
  BezierPatch patch{.axes = {u.axis, v.axis}};
  for (size_t i = 0; std::cmp_less(i, u.axis.order); ++i) {
    for (size_t j = 0; std::cmp_less(j, v.axis.order); ++j) {
      Point& point = patch.points.emplace_back(Point{0, 0, 0, 1});
      for (int k = 0; k < size; ++k) point[k] = values.as_float(i * u.stride + j * v.stride + k);
    }
  }
  evaluator_of(context, dimensions).maps[*quantity].patch = std::move(patch);
}

// Of several maps for one attribute, the one with most components counts.
std::optional<Quantity> last_enabled(const Evaluator& evaluator, Quantity first, Quantity last) {
  for (int quantity = last; quantity >= first; --quantity) {
    if (evaluator.maps[quantity].is_enabled) return static_cast<Quantity>(quantity);
  }
  return std::nullopt;
}

void evaluate(Context& context, int dimensions, float u, float v) {
  Evaluator& evaluator = evaluator_of(context, dimensions);
  const std::optional<Quantity> position = last_enabled(evaluator, Quantity::vertex_3, Quantity::vertex_4);
  if (!position) return;
  const auto value_of = [&](Quantity quantity) { return patch_of(evaluator, quantity).value_at(u, v); };

  // Evaluated attributes belong to this vertex only.
  std::array<std::pair<uint32_t, AttributeValue>, 3> replaced;
  size_t replaced_count = 0;
  const auto replace = [&](Quantity quantity, const Point& value) {
    const uint32_t location = quantities[quantity].location;
    replaced[replaced_count++] = {location, context.state<VertexState>().current[location].bits};
    set_attribute(context, location, std::bit_cast<AttributeValue>(value));
  };
  if (evaluator.maps[Quantity::color].is_enabled) replace(Quantity::color, value_of(Quantity::color));
  if (dimensions == 2 && context.state<EvaluatorState>().auto_normal) {
    replace(Quantity::normal, patch_of(evaluator, *position).normal_at(u, v));
  } else if (evaluator.maps[Quantity::normal].is_enabled) {
    replace(Quantity::normal, value_of(Quantity::normal));
  }
  if (const auto texture = last_enabled(evaluator, Quantity::texture_1, Quantity::texture_4)) {
    replace(*texture, value_of(*texture));
  }
  set_attribute(context, legacy_attribute::position, std::bit_cast<AttributeValue>(value_of(*position)));
  for (const auto& [location, value] : std::span(replaced).first(replaced_count))
    set_attribute(context, location, value);
}

// The last line of the grid is exactly at its end.
float grid_coordinate(const EvaluatorState::GridAxis& axis, GLint step) {
  if (step == axis.segments) return axis.last;
  return static_cast<float>(axis.first + step * (double{axis.last} - axis.first) / axis.segments);
}

template <class Visit>
void for_each_step(int64_t first, int64_t last, Visit visit) {
  for (int64_t step = first; step <= last; ++step) visit(static_cast<GLint>(step));
}

template <class Visit>
void draw_run(Context& context, GLenum mode, GLint first, GLint last, Visit visit) {
  begin_primitive(context, mode);
  if (!context.mode().in_primitive) return;
  for_each_step(first, last, visit);
  end_primitive(context);
}

}  // namespace

int64_t control_point_count(GLenum target, GLint stride, GLint order, GLint second_stride, GLint second_order) {
  const std::optional<Quantity> quantity = quantity_of(target, dimensions_of(target));
  if (!quantity || std::min(stride, second_stride) < 0) return 0;
  if (std::min(order, second_order) < 1 || std::max(order, second_order) > max_evaluator_order) return 0;
  return int64_t{order - 1} * stride + int64_t{second_order - 1} * second_stride + quantities[*quantity].size;
}

void define_curve(Context& context, GLenum target, float u1, float u2, GLint stride, GLint order, InputValues points) {
  define_map(context, 1, target, {{u1, u2, order}, stride}, {}, points);
}

void define_surface(Context& context, GLenum target, float u1, float u2, GLint u_stride, GLint u_order, float v1,
                    float v2, GLint v_stride, GLint v_order, InputValues points) {
  define_map(context, 2, target, {{u1, u2, u_order}, u_stride}, {{v1, v2, v_order}, v_stride}, points);
}

void get_map(Context& context, GLenum target, GLenum query, int64_t capacity, OutputValues out) {
  const int dimensions = dimensions_of(target);
  const std::optional<Quantity> quantity = quantity_of(target, dimensions);
  if (!quantity) return context.raise(GL_INVALID_ENUM, "target {} is not a map", EnumName{target});
  if (!check_enum(context, "query", query, {GL_ORDER, GL_DOMAIN, GL_COEFF})) return;
  const BezierPatch& patch = patch_of(evaluator_of(context, dimensions), *quantity);
  const int64_t count = query == GL_COEFF    ? std::ssize(patch.points) * quantities[*quantity].size
                        : query == GL_DOMAIN ? 2 * dimensions
                                             : dimensions;
  if (count > capacity) return context.raise(GL_INVALID_OPERATION, "bufSize has no room for the {} values", count);
  for (const BezierPatch::Axis& axis : std::span(patch.axes).first(dimensions)) {
    if (query == GL_ORDER) out.put(axis.order);
    if (query == GL_DOMAIN) out.put(axis.first, axis.last);
  }
  if (query != GL_COEFF) return;
  for (const Point& point : patch.points) {
    for (const float value : std::span(point).first(quantities[*quantity].size)) out.put(value);
  }
}

void set_map_grid(Context& context, int dimensions, GLint u_segments, float u1, float u2, GLint v_segments, float v1,
                  float v2) {
  if (u_segments < 1 || v_segments < 1) return context.raise(GL_INVALID_VALUE, "a grid needs at least one segment");
  evaluator_of(context, dimensions).grid = {{{u1, u2, u_segments}, {v1, v2, v_segments}}};
}

void evaluate_coordinates(Context& context, int dimensions, InputValues coordinates) {
  evaluate(context, dimensions, coordinates.as_float(0), dimensions == 2 ? coordinates.as_float(1) : 0);
}

void evaluate_grid_point(Context& context, int dimensions, GLint i, GLint j) {
  const auto& [along_u, along_v] = evaluator_of(context, dimensions).grid;
  evaluate(context, dimensions, grid_coordinate(along_u, i), grid_coordinate(along_v, j));
}

void eval_mesh1(Context& context, GLenum mode, GLint first, GLint last) {
  if (!check_enum(context, "mode", mode, {GL_POINT, GL_LINE})) return;
  draw_run(context, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, first, last,
           [&](GLint i) { evaluate_grid_point(context, 1, i, 0); });
}

void eval_mesh2(Context& context, GLenum mode, GLint first_i, GLint last_i, GLint first_j, GLint last_j) {
  if (!check_enum(context, "mode", mode, {GL_POINT, GL_LINE, GL_FILL})) return;
  const auto point = [&](GLint i, GLint j) { evaluate_grid_point(context, 2, i, j); };
  if (mode == GL_FILL) {
    return for_each_step(first_j, int64_t{last_j} - 1, [&](GLint j) {
      draw_run(context, GL_QUAD_STRIP, first_i, last_i, [&](GLint i) {
        point(i, j);
        point(i, j + 1);
      });
    });
  }
  for_each_step(first_j, last_j, [&](GLint j) {
    draw_run(context, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, first_i, last_i, [&](GLint i) { point(i, j); });
  });
  if (mode == GL_POINT) return;
  for_each_step(first_i, last_i,
                [&](GLint i) { draw_run(context, GL_LINE_STRIP, first_j, last_j, [&](GLint j) { point(i, j); }); });
}

}  // namespace tessera::gl
