#include "gl/query/query_api.h"

#include <algorithm>
#include <optional>

#include "gl/checks.h"
#include "gl/names.h"
#include "gl/query/query_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// The targets of glBeginQuery.
struct QueryTarget {
  GLenum name;
  QuerySlot slot;
  std::optional<render::Counter> counter;  // A timer has none.
  int bits;
};

constexpr int timer_bits = 64;

constexpr QueryTarget query_targets[] = {
    {GL_SAMPLES_PASSED, QuerySlot::occlusion, render::Counter::samples_passed, 64},
    {GL_ANY_SAMPLES_PASSED, QuerySlot::occlusion, render::Counter::samples_passed, 1},
    {GL_PRIMITIVES_GENERATED, QuerySlot::primitives_generated, render::Counter::primitives_generated, 64},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, QuerySlot::primitives_written, render::Counter::primitives_written, 64},
    {GL_TIME_ELAPSED, QuerySlot::time_elapsed, std::nullopt, timer_bits},
};

const QueryTarget* checked_target(Context& context, GLenum name) {
  const QueryTarget* target = std::ranges::find(query_targets, name, &QueryTarget::name);
  if (target != std::end(query_targets)) return target;
  context.raise(GL_INVALID_ENUM, "target {} is not a query that begins and ends", EnumName{name});
  return nullptr;
}

Query* active_query(Context& context, const QueryTarget& target) {
  Query* query = context.state<QueryState>().active[target.slot].get();
  return query && query->target == target.name ? query : nullptr;
}

bool check_inactive(Context& context, const Query& query) {
  return !query.active || context.reject(GL_INVALID_OPERATION, "query {} is active", query.name());
}

// The query that is about to take a new result. Its first use creates it, and fixes its target.
Ref<Query> query_to_start(Context& context, GLuint name, GLenum target) {
  Ref<Query> query = find_or_create_object<Query>(context, name, UnusedName::allowed_outside_core, target);
  if (!query || !check_inactive(context, *query)) return nullptr;
  if (query->target != target) {
    context.raise(GL_INVALID_OPERATION, "query {} has the target {}", name, EnumName{query->target});
  } else if (query == context.state<QueryState>().condition) {
    context.raise(GL_INVALID_OPERATION, "query {} is the condition of conditional rendering", name);
  } else {
    query->result = make_ref<render::Query>();
    return query;
  }
  return nullptr;
}

void stop(Context& context, Query& query) {
  const QueryTarget& target = *checked_target(context, query.target);
  if (target.counter) {
    context.recorder().set_query(*target.counter, nullptr);
  } else {
    context.recorder().write_timestamp(query.result);
  }
  query.active = false;
  context.state<QueryState>().active[target.slot] = nullptr;
}

uint64_t wait_for_result(Context& context, const Query& query) {
  context.recorder().wait_until_idle(*query.result, render::Access::read);
  const uint64_t value = query.result->value - (query.start ? query.start->value.load() : 0);
  return query.target == GL_ANY_SAMPLES_PASSED ? value != 0 : value;
}

constexpr StateVariable query_variables[] = {
    {GL_TIMESTAMP, [](Context&, GLuint, OutputValues out) { out.put(render::current_time()); }},
};

}  // namespace

Query::Query(GLuint name, GLenum target) : Object(GL_QUERY, name), target(target), result(make_ref<render::Query>()) {}
Query::~Query() = default;

std::span<const StateVariable> QueryState::variables() const { return query_variables; }

void gen_queries(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::query, count, names);
}

// An active query loses only its name, and runs on until it is ended (GL 4.6 core, 4.2.2).
void delete_queries(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Query>(context, count, names, [](const Query&) {});
}

GLboolean is_query(Context& context, GLuint name) { return find_object<Query>(context, name) != nullptr; }

void begin_query(Context& context, GLenum target_name, GLuint name) {
  const QueryTarget* target = checked_target(context, target_name);
  if (!target) return;
  Ref<Query>& active = context.state<QueryState>().active[target->slot];
  if (active) {
    return context.raise(GL_INVALID_OPERATION, "query {} is still active for {}", active->name(),
                         EnumName{active->target});
  }
  const Ref<Query> query = query_to_start(context, name, target_name);
  if (!query) return;
  if (target->counter) {
    context.recorder().set_query(*target->counter, query->result);
  } else {
    query->start = make_ref<render::Query>();
    context.recorder().write_timestamp(query->start);
  }
  query->active = true;
  active = query;
}

void end_query(Context& context, GLenum target_name) {
  const QueryTarget* target = checked_target(context, target_name);
  if (!target) return;
  Query* query = active_query(context, *target);
  if (!query) return context.raise(GL_INVALID_OPERATION, "no query is active for {}", EnumName{target_name});
  stop(context, *query);
}

void query_counter(Context& context, GLuint name, GLenum target) {
  if (!check_enum(context, "target", target, {GL_TIMESTAMP})) return;
  if (const Ref<Query> query = query_to_start(context, name, target)) context.recorder().write_timestamp(query->result);
}

void get_queryiv(Context& context, GLenum target_name, GLenum parameter, OutputValues out) {
  if (!check_enum(context, "pname", parameter, {GL_CURRENT_QUERY, GL_QUERY_COUNTER_BITS})) return;
  if (target_name == GL_TIMESTAMP) return out.put(parameter == GL_CURRENT_QUERY ? 0 : timer_bits);
  const QueryTarget* target = checked_target(context, target_name);
  if (!target) return;
  if (parameter == GL_QUERY_COUNTER_BITS) return out.put(target->bits);
  const Query* query = active_query(context, *target);
  out.put(query ? query->name() : 0);
}

void get_query_object(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<Query> query = find_object<Query>(context, name);
  if (!query) return context.raise(GL_INVALID_OPERATION, "id {} is not a query that has been begun", name);
  if (!check_inactive(context, *query)) return;
  if (!check_enum(context, "pname", parameter, {GL_QUERY_RESULT, GL_QUERY_RESULT_AVAILABLE})) return;
  if (parameter == GL_QUERY_RESULT) return out.put(wait_for_result(context, *query));
  out.put(context.recorder().poll_idle(*query->result, render::Access::read));
}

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
  if (!is_one_of(query->target, {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED})) {
    return context.raise(GL_INVALID_OPERATION, "query {} is not an occlusion query", name);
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
