#include <fmt/core.h>

#include <bit>
#include <utility>

#include "ir/analysis.h"
#include "ir/passes.h"
#include "ir/semantics.h"

namespace tessera::ir {
namespace {

std::string constant_text(const Instruction& constant) {
  const uint64_t bits = constant.immediate;
  if (constant.type == Type::f32) return fmt::format("{:#}", std::bit_cast<float>(static_cast<uint32_t>(bits)));
  if (constant.type == Type::f64) return fmt::format("{:#}", std::bit_cast<double>(bits));
  if (constant.type == Type::mask) return bits != 0 ? "true" : "false";
  return fmt::format("{}", to_signed(bits, bit_width(constant.type)));
}

std::string attribute_text(const Instruction& instruction) {
  static constexpr std::pair<uint8_t, std::string_view> flag_names[] = {
      {Flags::constant, " constant"},   {Flags::all_lanes, " all_lanes"}, {Flags::anywhere, " anywhere"},
      {Flags::never_nan, " never_nan"}, {Flags::unshared, " unshared"},   {Flags::clustered, " clustered"}};
  const OpClass op_class = info(instruction.op).op_class;
  std::string text;
  if (op_class == OpClass::load || op_class == OpClass::store) {
    text = fmt::format(" [{:+}, {} bytes]", instruction.displacement(), instruction.size());
  } else if (instruction.op == Op::constant) {
    text = " " + constant_text(instruction);
  } else if (instruction.immediate != 0) {
    text = fmt::format(" [{:#x}]", instruction.immediate);
  }
  for (const auto& [flag, name] : flag_names) {
    if (instruction.has(flag)) text += name;
  }
  return text;
}

std::string remark(const Function& function, const Analysis& analysis, ValueId id) {
  static constexpr std::string_view shape_remarks[] = {", uniform", ", quad", ""};
  const Instruction& instruction = function[id];
  if (instruction.type != Type::none) {
    return fmt::format("  ; {}{}", type_name(instruction.type), shape_remarks[static_cast<size_t>(analysis.shape(id))]);
  }
  const bool can_diverge = instruction.op == Op::write || info(instruction.op).op_class == OpClass::control;
  return can_diverge && instruction.op != Op::end && analysis.is_divergent(id) ? "  ; divergent" : "";
}

}  // namespace

std::string to_string(const Function& function) {
  const Analysis analysis(function);
  std::string text;
  size_t depth = 0;
  for (ValueId id = 0; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (closes_scope(op)) --depth;
    text += fmt::format("{:{}}%{} = {}", "", 2 * depth, id, info(op).name);
    for (const ValueId operand : function.operands(id)) {
      text +=
          function[operand].op == Op::constant ? " " + constant_text(function[operand]) : fmt::format(" %{}", operand);
    }
    text += attribute_text(function[id]) + remark(function, analysis, id) + "\n";
    if (opens_scope(op)) ++depth;
  }
  return text;
}

}  // namespace tessera::ir
