// The built-in functions that reach memory, other invocations, the rasteriser or the next stage.
#include "shader/builtins/lookups.h"
#include "shader/builtins/subgroup.h"
#include "shader/glsl/features.h"
#include "shader/glsl/library/function_families.h"
#include "shader/glsl/library/signatures.h"
#include "shader/stage_masks.h"
#include "shader/variables/place.h"

namespace tessera::shader::glsl {
namespace {

using builtins::AtomicKind;
using ir::UInt;
using namespace signatures;
using enum Extension;

// ---- Memory ----

// The comparator, if there is one, comes before the operand.
ir::Atomic atomic_of(const CallSite& site, AtomicKind kind) {
  if (kind != AtomicKind::compare_exchange) return make_atomic(kind, site.arguments[1].at(0));
  return make_atomic(kind, site.arguments[2].at(0), site.arguments[1].at(0));
}

template <AtomicKind kind>
Values on_memory(const CallSite& site) {
  return {site.place->atomic(atomic_of(site, kind))};
}

ir::Value counter_of(const CallSite& site) { return site.arguments[0].components[0]; }

template <AtomicKind kind>
Values on_counter(const CallSite& site) {
  return {site.storage->counter_atomic(counter_of(site), atomic_of(site, kind))};
}

Values read_counter(const CallSite& site) { return {site.storage->load_counter(counter_of(site))}; }

Values increment_counter(const CallSite& site) {
  return {site.storage->counter_atomic(counter_of(site), make_atomic(AtomicKind::add, UInt(1)))};
}

// Unlike the others, this gives the new value.
Values decrement_counter(const CallSite& site) {
  return {UInt(site.storage->counter_atomic(counter_of(site), make_atomic(AtomicKind::subtract, UInt(1)))) - 1};
}

Values wait_for_group(const CallSite&) {
  ir::barrier();
  return {};
}

Values order_memory(const CallSite&) {
  ir::memory_barrier();
  return {};
}

// One thread runs a whole work group, and keeps the order of its accesses.
Values order_within_group(const CallSite&) { return {}; }

// ---- Subgroups ----

template <builtins::Function function>
Values on_values(const CallSite& site) {
  return function(site.call());
}
constexpr auto any_invocation = on_values<builtins::each<ir::vote_any>>;
constexpr auto all_invocations = on_values<builtins::each<ir::vote_all>>;
constexpr auto invocations_agree = on_values<builtins::each<builtins::votes_agree>>;
constexpr auto ballot = on_values<builtins::ballot>;
constexpr auto read_invocation = on_values<builtins::each<ir::read_invocation>>;
constexpr auto read_first_invocation = on_values<builtins::each<ir::read_first_invocation>>;

// ---- Fragments and vertices ----

Values at_centroid(const CallSite& site) { return site.place->interpolate({}); }
Values at_sample(const CallSite& site) { return site.place->interpolate({.sample = site.arguments[1].at<ir::Int>(0)}); }
Values at_offset(const CallSite& site) {
  const builtins::Argument& offset = site.arguments[1];
  return site.place->interpolate({.offset = {offset.at<ir::Float>(0), offset.at<ir::Float>(1)}});
}

uint32_t stream_of(const CallSite& site) {
  if (site.function.parameter_count == 0) return 0;
  return static_cast<uint32_t>(ir::constant_bits(site.arguments[0].components[0]).value_or(0));
}

Values emit_vertex(const CallSite& site) {
  site.store_outputs();
  ir::emit_vertex(stream_of(site));
  return {};
}

Values end_primitive(const CallSite& site) {
  ir::end_primitive(stream_of(site));
  return {};
}

// ---- The table ----

struct Row {
  std::string_view name;
  Signature signature;
  Values (*emit)(const CallSite&);
  Availability availability;
  StageMask stages = stage_masks::every_stage;
};

constexpr Pattern counter = {Shape::counter};
constexpr Pattern memory = with(Demand::memory, one);
constexpr Pattern interpolant = with(Demand::interpolant, gen);

constexpr Signature procedure = {ints};
constexpr Signature on_stream = {ints, nothing, {with(Demand::stream, one)}};
constexpr Signature vote = {bools, one, {one}};
constexpr Signature counter_step = {uints, one, {counter}};
constexpr Signature counter_update = {uints, one, {counter, one}};
constexpr Signature counter_swap = {uints, one, {counter, one, one}};
constexpr Signature word_update = {words, one, {memory, one}};
constexpr Signature float_update = {floats, one, {memory, one}};

constexpr Availability counters = features::atomic_counters;
constexpr Availability arb_counter_ops = {never, arb_shader_atomic_counter_ops};
constexpr Availability atomics = since(430, 310, arb_shader_storage_buffer_object | arb_compute_shader);
constexpr Availability float_extremes = {never, intel_shader_atomic_float_minmax};
constexpr Availability compute = features::compute;
constexpr Availability arb_votes = {never, arb_shader_group_vote};
constexpr Availability ext_votes = {never, ext_shader_group_vote};
constexpr Availability ballots = {never, arb_shader_ballot};
constexpr Availability interpolation = features::sample_interpolation;
constexpr Availability streams = features::streams;

// clang-format off
constexpr Row rows[] = {
    {"atomicCounter",            counter_step,   read_counter,                             counters},
    {"atomicCounterIncrement",   counter_step,   increment_counter,                        counters},
    {"atomicCounterDecrement",   counter_step,   decrement_counter,                        counters},
    {"atomicCounterAdd",         counter_update, on_counter<AtomicKind::add>,              {460}},
    {"atomicCounterSubtract",    counter_update, on_counter<AtomicKind::subtract>,         {460}},
    {"atomicCounterMin",         counter_update, on_counter<AtomicKind::min>,              {460}},
    {"atomicCounterMax",         counter_update, on_counter<AtomicKind::max>,              {460}},
    {"atomicCounterAnd",         counter_update, on_counter<AtomicKind::bit_and>,          {460}},
    {"atomicCounterOr",          counter_update, on_counter<AtomicKind::bit_or>,           {460}},
    {"atomicCounterXor",         counter_update, on_counter<AtomicKind::bit_xor>,          {460}},
    {"atomicCounterExchange",    counter_update, on_counter<AtomicKind::exchange>,         {460}},
    {"atomicCounterCompSwap",    counter_swap,   on_counter<AtomicKind::compare_exchange>, {460}},
    {"atomicCounterAddARB",      counter_update, on_counter<AtomicKind::add>,              arb_counter_ops},
    {"atomicCounterSubtractARB", counter_update, on_counter<AtomicKind::subtract>,         arb_counter_ops},
    {"atomicCounterMinARB",      counter_update, on_counter<AtomicKind::min>,              arb_counter_ops},
    {"atomicCounterMaxARB",      counter_update, on_counter<AtomicKind::max>,              arb_counter_ops},
    {"atomicCounterAndARB",      counter_update, on_counter<AtomicKind::bit_and>,          arb_counter_ops},
    {"atomicCounterOrARB",       counter_update, on_counter<AtomicKind::bit_or>,           arb_counter_ops},
    {"atomicCounterXorARB",      counter_update, on_counter<AtomicKind::bit_xor>,          arb_counter_ops},
    {"atomicCounterExchangeARB", counter_update, on_counter<AtomicKind::exchange>,         arb_counter_ops},
    {"atomicCounterCompSwapARB", counter_swap,   on_counter<AtomicKind::compare_exchange>, arb_counter_ops},

    {"atomicAdd",      word_update,  on_memory<AtomicKind::add>,      atomics},
    {"atomicAdd",      float_update, on_memory<AtomicKind::add>,      {never, nv_shader_atomic_float}},
    {"atomicMin",      word_update,  on_memory<AtomicKind::min>,      atomics},
    {"atomicMin",      float_update, on_memory<AtomicKind::min>,      float_extremes},
    {"atomicMax",      word_update,  on_memory<AtomicKind::max>,      atomics},
    {"atomicMax",      float_update, on_memory<AtomicKind::max>,      float_extremes},
    {"atomicAnd",      word_update,  on_memory<AtomicKind::bit_and>,  atomics},
    {"atomicOr",       word_update,  on_memory<AtomicKind::bit_or>,   atomics},
    {"atomicXor",      word_update,  on_memory<AtomicKind::bit_xor>,  atomics},
    {"atomicExchange", word_update,  on_memory<AtomicKind::exchange>, atomics},
    {"atomicExchange", float_update, on_memory<AtomicKind::exchange>, {never, nv_shader_atomic_float | intel_shader_atomic_float_minmax}},
    {"atomicCompSwap", {words,  one, {memory, one, one}}, on_memory<AtomicKind::compare_exchange>, atomics},
    {"atomicCompSwap", {floats, one, {memory, one, one}}, on_memory<AtomicKind::compare_exchange>, float_extremes},

    {"barrier",                    procedure, wait_for_group,     {}, stage_masks::control | stage_masks::compute},
    {"memoryBarrier",              procedure, order_memory,       since(420, 310, arb_shader_image_load_store | arb_compute_shader)},
    {"memoryBarrierAtomicCounter", procedure, order_memory,       compute},
    {"memoryBarrierBuffer",        procedure, order_memory,       compute},
    {"memoryBarrierImage",         procedure, order_memory,       compute},
    {"memoryBarrierShared",        procedure, order_within_group, compute, stage_masks::compute},
    {"groupMemoryBarrier",         procedure, order_within_group, compute, stage_masks::compute},

    {"anyInvocation",          vote, any_invocation,    {460}},
    {"allInvocations",         vote, all_invocations,   {460}},
    {"allInvocationsEqual",    vote, invocations_agree, {460}},
    {"anyInvocationARB",       vote, any_invocation,    arb_votes},
    {"allInvocationsARB",      vote, all_invocations,   arb_votes},
    {"allInvocationsEqualARB", vote, invocations_agree, arb_votes},
    {"anyInvocationEXT",       vote, any_invocation,    ext_votes},
    {"allInvocationsEXT",      vote, all_invocations,   ext_votes},
    {"allInvocationsEqualEXT", vote, invocations_agree, ext_votes},
    {"ballotARB",              {bools, fixed(Scalar::uint64), {one}},  ballot,                ballots},
    {"readInvocationARB",      {floats | words, gen, {gen, one_uint}}, read_invocation,       ballots},
    {"readFirstInvocationARB", {floats | words, gen, {gen}},           read_first_invocation, ballots},

    {"interpolateAtCentroid", {floats, gen, {interpolant}},          at_centroid, interpolation, stage_masks::fragment},
    {"interpolateAtSample",   {floats, gen, {interpolant, one_int}}, at_sample,   interpolation, stage_masks::fragment},
    {"interpolateAtOffset",   {floats, gen, {interpolant, vec2}},    at_offset,   interpolation, stage_masks::fragment},

    {"EmitVertex",         procedure, emit_vertex,   {},      stage_masks::geometry},
    {"EndPrimitive",       procedure, end_primitive, {},      stage_masks::geometry},
    {"EmitStreamVertex",   on_stream, emit_vertex,   streams, stage_masks::geometry},
    {"EndStreamPrimitive", on_stream, end_primitive, streams, stage_masks::geometry},
};
// clang-format on

}  // namespace

void find_pipeline_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads) {
  for (const Row& row : rows) {
    if (row.name != name || !(row.stages & stage_bit(stage))) continue;
    const BuiltInFunction model = {.family = Family::pipeline, .row = static_cast<uint16_t>(&row - rows)};
    add_overloads(row.signature, row.availability, language, model, overloads);
  }
}

Values emit_pipeline_function(const CallSite& site) { return rows[site.function.row].emit(site); }

}  // namespace tessera::shader::glsl
