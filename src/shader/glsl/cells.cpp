#include "shader/glsl/cells.h"

#include <algorithm>

#include "base/check.h"

namespace tessera::shader::glsl {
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

Value select_among(uint32_t component, DynamicSteps steps, FunctionRef<Value(uint32_t)> read) {
  if (steps.empty()) return read(component);
  const DynamicStep& step = steps.front();
  Value chosen = select_among(component, steps.subspan(1), read);
  for (uint32_t i = 1; i < step.count; ++i) {
    const Value candidate = select_among(component + i * step.stride, steps.subspan(1), read);
    chosen = select_value(step.index == i, candidate, chosen);
  }
  return chosen;
}

Value to_word(Value value) {
  return value.type() == ir::Type::mask ? convert_scalar(value, Scalar::boolean, Scalar::uint32)
                                        : ir::bit_cast<UInt>(value);
}

Value from_word(Value word, Scalar scalar) {
  return scalar == Scalar::float32 ? ir::bit_cast<ir::Float>(word) : convert_scalar(word, Scalar::uint32, scalar);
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
  explicit ConstantCells(std::span<const uint32_t> bits) : bits_(bits) {}
  explicit ConstantCells(const Values& constants) {
    for (const Value value : constants) own_bits_.push_back(static_cast<uint32_t>(*ir::constant_bits(value)));
    bits_ = own_bits_;
  }

  Value read(uint32_t component, DynamicSteps steps, Scalar scalar) override {
    uint32_t choices = 1;
    for (const DynamicStep& step : steps) choices *= step.count;
    if (choices <= max_selected_range) {
      return select_among(component, steps, [&](uint32_t i) { return glsl::make_constant(scalar, bits_[i]); });
    }
    if (!table_.has_value()) table_ = ir::constant_table(bits_.data(), static_cast<uint32_t>(bits_.size_bytes()));
    return from_word(ir::load<UInt>(table_, address(component, steps) * 4, ir::Access::invariant), scalar);
  }

 private:
  std::vector<uint32_t> own_bits_;
  std::span<const uint32_t> bits_;
  ir::Pointer table_;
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
    if (steps.empty()) return variables_[component].set(select_value(is_chosen, value, variables_[component].get()));
    const DynamicStep& step = steps.front();
    for (uint32_t i = 0; i < step.count; ++i) {
      write_if(is_chosen & (step.index == i), component + i * step.stride, steps.subspan(1), value);
    }
  }

  std::vector<ir::Variable<>> variables_;
};

// An array of floats if that is all it holds, and otherwise of words.
class ArrayCells final : public Cells {
 public:
  explicit ArrayCells(const Values& initial)
      : holds_floats_(std::ranges::all_of(initial, [](Value value) { return value.type() == ir::Type::f32; })),
        array_(holds_floats_ ? ir::Type::f32 : ir::Type::i32, static_cast<uint32_t>(initial.size())) {
    for (uint32_t i = 0; i < initial.size(); ++i) {
      if (ir::constant_bits(initial[i]) != 0U) write(i, {}, initial[i]);
    }
  }

  Value read(uint32_t component, DynamicSteps steps, Scalar scalar) override {
    const Value element = array_.get(address(component, steps));
    return holds_floats_ ? element : from_word(element, scalar);
  }

  void write(uint32_t component, DynamicSteps steps, Value value) override {
    const ir::Int index = address(component, steps);
    array_.set(index, holds_floats_ ? value : to_word(value));
  }

 private:
  bool holds_floats_;
  ir::Array array_;
};

}  // namespace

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

std::shared_ptr<Cells> Cells::make_constant(std::span<const uint32_t> bits) {
  return std::make_shared<ConstantCells>(bits);
}

// The checks let nothing be assigned to without marking it as written.
void Cells::write(uint32_t, DynamicSteps, Value) { unreachable(); }

}  // namespace tessera::shader::glsl
