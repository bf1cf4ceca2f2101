// Conditional rendering (GL 4.6 core, 10.9).

#include "gl/checks.h"
#include "gl/names.h"
#include "gl/query/query_api.h"
#include "gl/query/query_state.h"

namespace tessera::gl {

void begin_conditional_render(Context& context, GLuint name, GLenum mode) {
  QueryState& state = context.state<QueryState>();
  if (state.condition) return context.raise(GL_INVALID_OPERATION, "conditional rendering has already begun");
  const bool inverted = is_one_of(mode, {GL_QUERY_WAIT_INVERTED, GL_QUERY_NO_WAIT_INVERTED,
                                         GL_QUERY_BY_REGION_WAIT_INVERTED, GL_QUERY_BY_REGION_NO_WAIT_INVERTED});
  if (!inverted &&
      !is_one_of(mode, {GL_QUERY_WAIT, GL_QUERY_NO_WAIT, GL_QUERY_BY_REGION_WAIT, GL_QUERY_BY_REGION_NO_WAIT})) {
    return context.raise(GL_INVALID_ENUM, "mode {} is not a mode of conditional rendering", EnumName{mode});
  }
  const Ref<Query> query = find_object<Query>(context, name);
  if (!query) return context.raise(GL_INVALID_VALUE, "id {} is not a query that has been begun", name);
  if (!is_one_of(query->target, {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                 GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW})) {
    return context.raise(GL_INVALID_OPERATION, "query {} is neither an occlusion query nor one of overflow", name);
  }
  if (!check_inactive(context, *query)) return;
  state.condition = query;
  state.condition_inverted = inverted;
}

void end_conditional_render(Context& context) {
  QueryState& state = context.state<QueryState>();
  if (!state.condition) return context.raise(GL_INVALID_OPERATION, "conditional rendering has not begun");
  state.condition = nullptr;
}

// Waits even in the modes that need not, so that the picture does not depend on timing.
bool passes_render_condition(Context& context) {
  const QueryState& state = context.state<QueryState>();
  return !state.condition || (wait_for_result(context, *state.condition) != 0) != state.condition_inverted;
}

}  // namespace tessera::gl
