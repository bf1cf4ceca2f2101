#include "shader/variables/cells.h"

#include <algorithm>

#include "base/check.h"

namespace tessera::shader {
namespace {

using ir::Mask;
using ir::UInt;
using ir::Value;

// Up to here a chain of selects is faster than a gather or a scatter.
constexpr uint32_t max_selected_range = 8;
constexpr size_t max_selected_components = 256;

bool needs_memory(uint32_t dynamic_range, size_t component_count) {
  return dynamic_range > max_selected_range || (dynamic_range > 0 && component_count > max_selected_components);
}

ir::Int address(uint32_t component, DynamicSteps steps) {
  UInt sum = component;
  for (const DynamicStep& step : steps) sum += step.index * step.stride;
  return ir::Int(sum);
}

// Memory whose components differ in type holds integers as wide as the widest.
ir::Type element_type(const Values& values) {
  const ir::Type first = values.front().type();
  if (first != ir::Type::mask && std::ranges::all_of(values, [&](Value value) { return value.type() == first; }))
    return first;
  return std::ranges::any_of(values, [](Value value) { return bit_width(value.type()) == 64; }) ? ir::Type::i64
                                                                                                : ir::Type::i32;
}

ir::Type integer_like(ir::Type type) { return bit_width(type) == 64 ? ir::Type::i64 : ir::Type::i32; }

Value convert_unsigned(Value value, ir::Type to) {
  return ir::convert(value, /*from_signed=*/false, to, /*to_signed=*/false);
}

Value to_element(Value value, ir::Type element) {
  if (value.type() == element) return value;
  if (is_float(value.type())) value = emit(ir::Op::bitcast, integer_like(value.type()), {value});
  return convert_unsigned(value, element);
}

Value from_element(Value element, Scalar scalar) {
  const ir::Type type = lane_type(scalar);
  if (element.type() == type) return element;
  if (!is_float(type)) return convert_unsigned(element, type);
  return emit(ir::Op::bitcast, type, {convert_unsigned(element, integer_like(type))});
}

// Never written, so the values stand for the variable.
class ValueCells final : public Cells {
 public:
  explicit ValueCells(Values values) : values_(std::move(values)) {}

  Value read(uint32_t component, DynamicSteps steps, Scalar) override {
    return select_among(component, steps, [this](uint32_t i) { return values_[i]; });
  }

 private:
  Values values_;
};

class ConstantCells final : public Cells {
 public:
  explicit ConstantCells(std::span<const uint64_t> bits) : bits_(bits) {}
  explicit ConstantCells(const Values& constants) {
    for (const Value value : constants) own_bits_.push_back(*ir::constant_bits(value));
    bits_ = own_bits_;
  }

  Value read(uint32_t component, DynamicSteps steps, Scalar scalar) override {
    uint32_t choices = 1;
    for (const DynamicStep& step : steps) choices *= step.count;
    if (choices <= max_selected_range) {
      return select_among(component, steps, [&](uint32_t i) { return shader::make_constant(scalar, bits_[i]); });
    }
    const ir::Int index = address(component, steps);
    if (is_wide(scalar))
      return from_element(ir::load<ir::UInt64>(table<uint64_t>(wide_table_), index * 8, ir::Access::invariant), scalar);
    return from_element(ir::load<UInt>(table<uint32_t>(narrow_table_), index * 4, ir::Access::invariant), scalar);
  }

 private:
  template <class Entry>
  ir::Pointer table(ir::Pointer& made) const {
    if (made.has_value()) return made;
    const std::vector<Entry> entries(bits_.begin(), bits_.end());
    return made = ir::constant_table(entries.data(), static_cast<uint32_t>(entries.size() * sizeof(Entry)));
  }

  std::vector<uint64_t> own_bits_;
  std::span<const uint64_t> bits_;
  ir::Pointer narrow_table_;
  ir::Pointer wide_table_;
};

class VariableCells final : public Cells {
 public:
  explicit VariableCells(const Values& initial) : variables_(initial.begin(), initial.end()) {}

  Value read(uint32_t component, DynamicSteps steps, Scalar) override {
    return select_among(component, steps, [this](uint32_t i) { return variables_[i].get(); });
  }

  void write(uint32_t component, DynamicSteps steps, Value value) override {
    if (steps.empty()) return variables_[component].set(value);
    write_if(true, component, steps, value);
  }

 private:
  void write_if(Mask is_chosen, uint32_t component, DynamicSteps steps, Value value) {
    if (steps.empty()) return variables_[component].set(ir::select(is_chosen, value, variables_[component].get()));
    const DynamicStep& step = steps.front();
    for (uint32_t i = 0; i < step.count; ++i) {
      write_if(is_chosen & (step.index == i), component + i * step.stride, steps.subspan(1), value);
    }
  }

  std::vector<ir::Variable<>> variables_;
};

class ArrayCells final : public Cells {
 public:
  explicit ArrayCells(const Values& initial)
      : element_type_(element_type(initial)), array_(element_type_, static_cast<uint32_t>(initial.size())) {
    for (uint32_t i = 0; i < initial.size(); ++i) {
      if (ir::constant_bits(initial[i]) != 0U) write(i, {}, initial[i]);
    }
  }

  Value read(uint32_t component, DynamicSteps steps, Scalar scalar) override {
    return from_element(array_.get(address(component, steps)), scalar);
  }

  void write(uint32_t component, DynamicSteps steps, Value value) override {
    const ir::Int index = address(component, steps);
    array_.set(index, to_element(value, element_type_));
  }

 private:
  ir::Type element_type_;
  ir::Array array_;
};

}  // namespace

Value select_among(uint32_t component, DynamicSteps steps, FunctionRef<Value(uint32_t)> read) {
  if (steps.empty()) return read(component);
  const DynamicStep& step = steps.front();
  Value chosen = select_among(component, steps.subspan(1), read);
  for (uint32_t i = 1; i < step.count; ++i) {
    const Value candidate = select_among(component + i * step.stride, steps.subspan(1), read);
    chosen = ir::select(step.index == i, candidate, chosen);
  }
  return chosen;
}

std::shared_ptr<Cells> Cells::make(Values initial, Use use) {
  if (!needs_memory(use.longest_dynamic_range, initial.size())) {
    if (use.is_written) return std::make_shared<VariableCells>(initial);
    return std::make_shared<ValueCells>(std::move(initial));
  }
  const bool is_constant =
      std::ranges::all_of(initial, [](Value value) { return ir::constant_bits(value).has_value(); });
  if (is_constant && !use.is_written) return std::make_shared<ConstantCells>(initial);
  return std::make_shared<ArrayCells>(initial);
}

std::shared_ptr<Cells> Cells::make_constant(std::span<const uint64_t> bits) {
  return std::make_shared<ConstantCells>(bits);
}

// The checks let nothing be assigned to without marking it as written.
void Cells::write(uint32_t, DynamicSteps, Value) { unreachable(); }

}  // namespace tessera::shader
