// What a built-in function demands of its arguments, and of the place where it is called.
#include <algorithm>

#include "shader/glsl/check/expressions.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using Node = Expressions::Node;

constexpr uint8_t arithmetic_call_cost = 6;

struct ConstantRange {
  Demand demand;
  std::string_view name;
  int32_t lowest;
  int32_t highest;
};

constexpr ConstantRange constant_ranges[] = {
    {Demand::texel_offset, "texel offset", limits::min_texel_offset, limits::max_texel_offset},
    {Demand::gather_offset, "texel offset", limits::min_gather_offset, limits::max_gather_offset},
    {Demand::gather_offsets, "texel offset", INT32_MIN, INT32_MAX},  // Past the limits, the result is undefined.
    {Demand::gather_component, "component", 0, 3},
    {Demand::stream, "stream", INT32_MIN, INT32_MAX},  // The linker checks it.
};

// Returns the first component.
int32_t check_constant(Expressions& expressions, Node argument, const ConstantRange& range) {
  if (!argument->is_constant) fail(argument->location, "a {} must be a constant expression", range.name);
  const auto components = expressions.constant_bits(argument);
  for (const auto bits : components) {
    const auto value = static_cast<int32_t>(bits);
    if (value >= range.lowest && value <= range.highest) continue;
    fail(argument->location, "the {} {} is outside the limits of {} to {}", range.name, value, range.lowest,
         range.highest);
  }
  return static_cast<int32_t>(components.front());
}

void check_image(const Token& name, Node image, Demand demand) {
  if (!image->variable) return;
  const Qualifiers& qualifiers = image->variable->qualifiers;
  if (demand != Demand::writable_image && (qualifiers.memory & memory_qualifier::writeonly)) {
    fail(image->location, "{} cannot read a writeonly image", name.text);
  }
  if (demand != Demand::readable_image && (qualifiers.memory & memory_qualifier::readonly)) {
    fail(image->location, "{} cannot write a readonly image", name.text);
  }
  using enum ImageFormat;
  constexpr ImageFormat atomic_formats[] = {unspecified, r32i, r32ui, r32f};
  if (demand == Demand::atomic_image && std::ranges::count(atomic_formats, qualifiers.format) == 0) {
    fail(image->location, "{} needs an image whose format is r32i, r32ui or r32f", name.text);
  }
}

void check_interpolant(const Token& name, Node argument, const Language& language) {
  if (!argument->variable || argument->variable->mode != Mode::input) {
    fail(argument->location, "the first argument of {} must be an input", name.text);
  }
  if (argument->kind == ExpressionKind::swizzle && !language.has(Availability{440})) {
    fail(argument->location, "a swizzle in the first argument of {} needs #version 440", name.text);
  }
  for (Node part = argument; language.is_es && !part->operands.empty(); part = part->operands.front()) {
    if (!part->operands.front()->type.is_structure()) continue;
    fail(argument->location, "the first argument of {} cannot be a member of a structure", name.text);
  }
}

}  // namespace

Node Expressions::built_in_argument(const Token& name, const BuiltInParameter& parameter, Node argument) {
  const Demand demand = parameter.demand;
  if (parameter.is_place() && argument->type != parameter.type) {
    fail(argument->location, "{} cannot take a {} here", name.text, type_name(argument->type));
  }
  if (demand == Demand::memory) {
    const Mode mode = argument->variable ? argument->variable->mode : Mode::local;
    if (mode != Mode::buffer && mode != Mode::shared) {
      fail(argument->location, "the first argument of {} must be a buffer variable or a shared one", name.text);
    }
  }
  if (demand == Demand::interpolant) check_interpolant(name, argument, unit_.language);
  if (parameter.type.is_image() && demand != Demand::none) check_image(name, argument, demand);
  if (parameter.is_output || demand == Demand::memory) mark_written(argument);
  if (parameter.is_output) return argument;

  argument = convert(argument, parameter.full_type(), "this argument");
  const auto* range = std::ranges::find(constant_ranges, demand, &ConstantRange::demand);
  if (range == std::end(constant_ranges)) return argument;
  const int32_t value = check_constant(*this, argument, *range);
  if (demand == Demand::stream)
    unit_.layout.emitted_streams |= 1 << std::min<uint32_t>(value, limits::max_vertex_streams);
  return argument;
}

Node Expressions::built_in_call(const Token& name, const BuiltInFunction& function, Nodes arguments) {
  const Placement& placement = unit_.placement;
  // GLSL 4.60, 8.16.
  if (name.is("barrier") && unit_.stage == Stage::tess_control &&
      (!placement.in_main || placement.in_control_flow || placement.after_return)) {
    fail(name.location, "barrier() must be in main, outside any control flow and before any return");
  }
  bool is_cheap = function.family == Family::arithmetic;
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = built_in_argument(name, function.parameters()[i], arguments[i]);
    is_cheap &= !function.parameters()[i].is_output;
  }
  Expression& node = make(ExpressionKind::built_in_call, name.location, function.result, std::move(arguments));
  node.built_in = &unit_.built_in_functions.emplace_back(function);
  node.is_constant &= function.is_constant && is_cheap && unit_.has(features::constant_built_in_calls);
  node.add_cost(is_cheap ? arithmetic_call_cost : Expression::unbounded_cost);
  return &node;
}

}  // namespace tessera::shader::glsl
