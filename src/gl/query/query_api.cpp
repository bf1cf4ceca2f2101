#include "gl/query/query_api.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

#include "gl/buffer/buffer_checks.h"
#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/names.h"
#include "gl/query/query_state.h"
#include "gl/state_rows.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

using render::Counter;

// The targets of glBeginQuery.
struct QueryTarget {
  GLenum name;
  std::optional<Counter> counter;  // A timer has none.
  bool is_boolean = false;
  uint32_t index_count = 1;

  size_t slot(uint32_t index) const { return counter ? static_cast<size_t>(*counter) + index : timer_slot; }
};

constexpr int counter_bits = 64;

constexpr QueryTarget query_targets[] = {
    // name, counter, is boolean, indices
    {GL_SAMPLES_PASSED, Counter::samples_passed},
    {GL_ANY_SAMPLES_PASSED, Counter::samples_passed, true},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, Counter::samples_passed, true},
    {GL_PRIMITIVES_GENERATED, Counter::primitives_generated, false, render::stream_count},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, Counter::primitives_written, false, render::stream_count},
    {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, Counter::primitives_dropped, true, render::stream_count},
    {GL_TRANSFORM_FEEDBACK_OVERFLOW, Counter::all_primitives_dropped, true},
    {GL_VERTICES_SUBMITTED, Counter::vertices_submitted},
    {GL_PRIMITIVES_SUBMITTED, Counter::primitives_submitted},
    {GL_VERTEX_SHADER_INVOCATIONS, Counter::vertex_invocations},
    {GL_TESS_CONTROL_SHADER_PATCHES, Counter::control_patches},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, Counter::evaluation_invocations},
    {GL_GEOMETRY_SHADER_INVOCATIONS, Counter::geometry_invocations},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, Counter::geometry_primitives},
    {GL_CLIPPING_INPUT_PRIMITIVES, Counter::clipping_inputs},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, Counter::clipping_outputs},
    {GL_FRAGMENT_SHADER_INVOCATIONS, Counter::fragment_invocations},
    {GL_COMPUTE_SHADER_INVOCATIONS, Counter::compute_invocations},
    {GL_TIME_ELAPSED, std::nullopt},
};

const QueryTarget* find_target(GLenum name) {
  const QueryTarget* target = std::ranges::find(query_targets, name, &QueryTarget::name);
  return target != std::end(query_targets) ? target : nullptr;
}

const QueryTarget* checked_target(Context& context, GLenum name, GLuint index) {
  const QueryTarget* target = find_target(name);
  // OpenGL ES has the constant of the geometry shader's invocations, but as a parameter of programs.
  if (!target || !context.admits(name) || (context.is_es() && name == GL_GEOMETRY_SHADER_INVOCATIONS)) {
    context.raise(GL_INVALID_ENUM, "target {} is not a query that begins and ends", EnumName{name});
    return nullptr;
  }
  return check_index(context, "index", index, target->index_count) ? target : nullptr;
}

Query* active_query(Context& context, const QueryTarget& target, GLuint index) {
  Query* query = context.state<QueryState>().active[target.slot(index)].get();
  return query && query->target == target.name ? query : nullptr;
}

// The query that is about to take a new result. Its first use creates it, and fixes its target.
Ref<Query> query_to_start(Context& context, GLuint name, GLenum target) {
  const UnusedName unused = context.is_es() ? UnusedName::rejected : UnusedName::allowed_outside_core;
  Ref<Query> query = find_or_create_object<Query>(context, name, unused, target);
  if (!query || !check_inactive(context, *query)) return nullptr;
  if (query->target != target) {
    context.raise(GL_INVALID_OPERATION, "query {} has the target {}", name, EnumName{query->target});
  } else if (query == context.state<QueryState>().condition) {
    context.raise(GL_INVALID_OPERATION, "query {} is the condition of conditional rendering", name);
  } else {
    // Recorded work that still holds the last result would add to this one.
    if (query->result->reference_count() == 1) {
      query->result->value.store(0, std::memory_order_relaxed);
    } else {
      query->result = make_ref<render::Query>();
    }
    return query;
  }
  return nullptr;
}

Ref<Query> checked_readable_query(Context& context, GLuint name, GLenum parameter) {
  Ref<Query> query = find_object<Query>(context, name);
  if (!query) context.raise(GL_INVALID_OPERATION, "id {} is not a query that has been begun", name);
  if (!query || !check_inactive(context, *query)) return nullptr;
  const bool is_known =
      check_enum(context, "pname", parameter,
                 {GL_QUERY_RESULT, GL_QUERY_RESULT_AVAILABLE, GL_QUERY_RESULT_NO_WAIT, GL_QUERY_TARGET});
  return is_known ? query : nullptr;
}

// None if the result is asked for without waiting, and is not there yet.
std::optional<uint64_t> read_parameter(Context& context, const Query& query, GLenum parameter) {
  if (parameter == GL_QUERY_TARGET) return query.target;
  if (parameter == GL_QUERY_RESULT) return wait_for_result(context, query);
  const bool is_available = context.recorder().poll_idle(*query.result, render::Access::read);
  if (parameter == GL_QUERY_RESULT_AVAILABLE) return is_available;
  return is_available ? std::optional(wait_for_result(context, query)) : std::nullopt;
}

size_t size_of(ValueType type) { return type == ValueType::i64 || type == ValueType::u64 ? 8 : 4; }

// The nearest value of an integer type. Its bytes come first, since every supported CPU is little-endian.
uint64_t saturate(uint64_t value, ValueType type) {
  const bool is_signed = type == ValueType::i32 || type == ValueType::i64;
  return std::min(value, UINT64_MAX >> (64 - 8 * size_of(type) + is_signed));
}

// The write takes its turn among the commands, where every earlier query has its result.
void write_to_buffer(Context& context, const Query& query, GLenum parameter, const Buffer& buffer, GLintptr offset,
                     ValueType type) {
  if (!check_not_negative(context, "offset", offset) || !check_usable(context, buffer, offset, size_of(type))) return;
  if (parameter != GL_QUERY_TARGET) context.recorder().wait_until_idle(*query.result, render::Access::read);
  const uint64_t value = saturate(read_parameter(context, query, parameter).value_or(0), type);
  context.recorder().write_buffer(buffer.storage(), offset, std::as_bytes(std::span(&value, 1)).first(size_of(type)));
}

constexpr StateVariable query_variables[] = {
    {GL_TIMESTAMP, [](Context&, GLuint, OutputValues out) { out.put(render::current_time()); }},
    only(es_only, constant_row<false>(GL_GPU_DISJOINT_EXT)),
};

}  // namespace

Query::Query(GLuint name, GLenum target) : Object(GL_QUERY, name), target(target), result(make_ref<render::Query>()) {}
Query::~Query() = default;

std::span<const StateVariable> QueryState::variables() const { return query_variables; }

bool check_inactive(Context& context, const Query& query) {
  return !query.active || context.reject(GL_INVALID_OPERATION, "query {} is active", query.name());
}

uint64_t wait_for_result(Context& context, const Query& query) {
  context.recorder().wait_until_idle(*query.result, render::Access::read);
  const uint64_t value = query.result->value - (query.start ? query.start->value.load() : 0);
  const QueryTarget* target = find_target(query.target);
  return target && target->is_boolean ? value != 0 : value;
}

void gen_queries(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::query, count, names);
}

void create_queries(Context& context, GLenum target, GLsizei count, GLuint* names) {
  if (target == GL_TIMESTAMP || checked_target(context, target, 0))
    create_objects<Query>(context, count, names, target);
}

// An active query loses only its name, and runs on until it is ended (GL 4.6 core, 4.2.2).
void delete_queries(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Query>(context, count, names, [](const Query&) {});
}

GLboolean is_query(Context& context, GLuint name) { return has_object(context, Query::name_space, name); }

void begin_query(Context& context, GLenum target_name, GLuint index, GLuint name) {
  const QueryTarget* target = checked_target(context, target_name, index);
  if (!target) return;
  Ref<Query>& active = context.state<QueryState>().active[target->slot(index)];
  if (active) {
    return context.raise(GL_INVALID_OPERATION, "query {} is still active for {}", active->name(),
                         EnumName{active->target});
  }
  const Ref<Query> query = query_to_start(context, name, target_name);
  if (!query) return;
  if (target->counter) {
    context.recorder().set_query(of_stream(*target->counter, index), query->result);
  } else {
    query->start = make_ref<render::Query>();
    context.recorder().write_timestamp(query->start);
  }
  query->active = true;
  active = query;
}

void end_query(Context& context, GLenum target_name, GLuint index) {
  const QueryTarget* target = checked_target(context, target_name, index);
  if (!target) return;
  Query* query = active_query(context, *target, index);
  if (!query) return context.raise(GL_INVALID_OPERATION, "no query is active for {}", EnumName{target_name});
  if (target->counter) {
    context.recorder().set_query(of_stream(*target->counter, index), nullptr);
  } else {
    context.recorder().write_timestamp(query->result);
  }
  query->active = false;
  context.state<QueryState>().active[target->slot(index)] = nullptr;
}

void count_primitives(Context& context, bool counts) {
  const auto& active = context.state<QueryState>().active;
  for (size_t slot = 0; slot < timer_slot; ++slot) {
    const auto counter = static_cast<Counter>(slot);
    if (!active[slot] || counter == Counter::samples_passed || counter == Counter::fragment_invocations) continue;
    context.recorder().set_query(counter, counts ? active[slot]->result : nullptr);
  }
}

void query_counter(Context& context, GLuint name, GLenum target) {
  if (!check_enum(context, "target", target, {GL_TIMESTAMP})) return;
  if (const Ref<Query> query = query_to_start(context, name, target)) context.recorder().write_timestamp(query->result);
}

void get_query(Context& context, GLenum target_name, GLuint index, GLenum parameter, OutputValues out) {
  if (!check_enum(context, "pname", parameter, {GL_CURRENT_QUERY, GL_QUERY_COUNTER_BITS})) return;
  if (target_name == GL_TIMESTAMP) {
    if (check_index(context, "index", index, 1)) out.put(parameter == GL_CURRENT_QUERY ? 0 : counter_bits);
    return;
  }
  const QueryTarget* target = checked_target(context, target_name, index);
  if (!target) return;
  if (parameter == GL_QUERY_COUNTER_BITS) return out.put(target->is_boolean ? 1 : counter_bits);
  const Query* query = active_query(context, *target, index);
  out.put(query ? query->name() : 0);
}

void get_query_object(Context& context, GLuint name, GLenum parameter, void* values, ValueType type) {
  if (context.mode().is_lost) {
    // A program that polls must not wait for ever (GL 4.6 core, 2.3.2).
    const uint64_t available = GL_TRUE;
    const bool is_pointer = values && !context.state<BufferState>().bound[BufferTarget::query];
    if (parameter == GL_QUERY_RESULT_AVAILABLE && is_pointer) std::memcpy(values, &available, size_of(type));
    return context.raise(GL_CONTEXT_LOST, "the context has been lost");
  }
  const Ref<Query> query = checked_readable_query(context, name, parameter);
  if (!query) return;
  if (const Buffer* buffer = context.state<BufferState>().bound[BufferTarget::query].get()) {
    return write_to_buffer(context, *query, parameter, *buffer, reinterpret_cast<GLintptr>(values), type);
  }
  const std::optional<uint64_t> value = read_parameter(context, *query, parameter);
  if (!value || !values) return;
  const uint64_t saturated = saturate(*value, type);
  std::memcpy(values, &saturated, size_of(type));
}

void get_query_buffer_object(Context& context, GLuint name, GLuint buffer_name, GLenum parameter, GLintptr offset,
                             ValueType type) {
  const Ref<Query> query = checked_readable_query(context, name, parameter);
  if (!query) return;
  if (const Ref<Buffer> buffer = checked_object<Buffer>(context, buffer_name)) {
    write_to_buffer(context, *query, parameter, *buffer, offset, type);
  }
}

}  // namespace tessera::gl
