#pragma once

#include <memory>
#include <span>

#include "base/function_ref.h"
#include "shader/variables/values.h"

namespace tessera::shader {

// A computed index: it adds `index * stride` to a component's number.
struct DynamicStep {
  ir::UInt index;  // Already below `count`.
  uint32_t stride;
  uint32_t count;
};
using DynamicSteps = std::span<const DynamicStep>;

// The component that the steps lead to, as a chain of selects among all that they can reach.
ir::Value select_among(uint32_t component, DynamicSteps steps, FunctionRef<ir::Value(uint32_t)> read);

// Holds the components of one variable in IR, in the cheapest way that suits its use.
class Cells {
 public:
  struct Use {
    bool is_written = false;
    uint32_t longest_dynamic_range = 0;
  };

  static std::shared_ptr<Cells> make(Values initial, Use use);
  // `bits` must outlive the cells.
  static std::shared_ptr<Cells> make_constant(std::span<const uint64_t> bits);
  virtual ~Cells() = default;

  virtual ir::Value read(uint32_t component, DynamicSteps steps, Scalar scalar) = 0;
  virtual void write(uint32_t component, DynamicSteps steps, ir::Value value);
};

}  // namespace tessera::shader
