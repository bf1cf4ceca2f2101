#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "shader/builtins/number.h"
#include "shader/variables/values.h"

// The arithmetic of the built-in functions, for every front end. Each has a table from its own names to these.
namespace tessera::shader::builtins {

using Components = std::span<const ir::Value>;

struct Argument {
  BasicType type;
  Components components;

  // A scalar serves every component.
  template <class V = Number>
  V at(size_t component) const {
    const ir::Value value = components[std::min(component, components.size() - 1)];
    if constexpr (std::is_same_v<V, Number>) {
      return Number(value, !is_unsigned_integer(type.scalar));
    } else {
      return V(value);
    }
  }
};

struct Call {
  BasicType result;
  std::array<Argument, 4> arguments;  // Without the outputs.

  template <class V = Number>
  V at(size_t argument, size_t component) const {
    return arguments[argument].at<V>(component);
  }
  // Computes each component of the result.
  template <class Compute>
  Values map(const Compute& compute) const {
    Values values(result.component_count());
    for (uint32_t i = 0; i < values.size(); ++i) values[i] = compute(i);
    return values;
  }
};

// Returns the components of the result, followed by those of any outputs.
using Function = Values (*)(const Call&);

template <class Result, class... Parameters>
Values apply_to_components(const Call& call, Result (*compute)(Parameters...)) {
  return [&]<size_t... Index>(std::index_sequence<Index...>) {
    return call.map([&](uint32_t i) { return compute(call.at<Parameters>(Index, i)...); });
  }(std::index_sequence_for<Parameters...>());
}

// Makes a Function from a function of single components.
template <auto compute>
Values each(const Call& call) {
  return apply_to_components(call, compute);
}

}  // namespace tessera::shader::builtins
