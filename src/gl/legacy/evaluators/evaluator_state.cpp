#include "gl/legacy/evaluators/evaluator_state.h"

#include <array>
#include <span>
#include <utility>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

template <int dimensions, size_t quantity>
constexpr Capability map_row() {
  return {first_map_targets[dimensions - 1] + GLenum{quantity},
          [](Context& context, GLuint) { return evaluator_of(context, dimensions).maps[quantity].is_enabled; },
          [](Context& context, GLuint, bool enabled) {
            evaluator_of(context, dimensions).maps[quantity].is_enabled = enabled;
          }};
}

template <size_t... quantity>
constexpr auto make_capabilities(std::index_sequence<quantity...>) {
  return std::array{map_row<1, quantity>()..., map_row<2, quantity>()...,
                    flag_row<&EvaluatorState::auto_normal, Dirty::none>(GL_AUTO_NORMAL)};
}
constexpr auto evaluator_capabilities = make_capabilities(std::make_index_sequence<EvaluatorState::Quantity::count>());

template <int dimensions>
void put_grid_domain(Context& context, GLuint, OutputValues out) {
  for (const auto& axis : std::span(evaluator_of(context, dimensions).grid).first(dimensions))
    out.put(axis.first, axis.last);
}

template <int dimensions>
void put_grid_segments(Context& context, GLuint, OutputValues out) {
  for (const auto& axis : std::span(evaluator_of(context, dimensions).grid).first(dimensions)) out.put(axis.segments);
}

constexpr StateVariable evaluator_variables[] = {
    {GL_MAP1_GRID_DOMAIN, put_grid_domain<1>},
    {GL_MAP2_GRID_DOMAIN, put_grid_domain<2>},
    {GL_MAP1_GRID_SEGMENTS, put_grid_segments<1>},
    {GL_MAP2_GRID_SEGMENTS, put_grid_segments<2>},
    constant_row<max_evaluator_order>(GL_MAX_EVAL_ORDER),
};

}  // namespace

std::span<const StateVariable> EvaluatorState::variables() const { return evaluator_variables; }
std::span<const Capability> EvaluatorState::capabilities() const { return evaluator_capabilities; }

void EvaluatorState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_EVAL_BIT)) saved.keep(Dirty::none, evaluators[0].grid, evaluators[1].grid);
}

EvaluatorState::Evaluator& evaluator_of(Context& context, int dimensions) {
  return context.state<EvaluatorState>().evaluators[dimensions - 1];
}

}  // namespace tessera::gl
