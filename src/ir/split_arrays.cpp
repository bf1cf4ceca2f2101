#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "ir/passes.h"

namespace tessera::ir {
namespace {

// An array, and an index into it.
using Element = std::pair<ValueId, uint64_t>;

bool is_element_access(Op op) { return op == Op::read_element || op == Op::write_element; }

Element element_of(const Function& function, ValueId access) {
  const ValueId array = function.operand(access, 0);
  return {array, std::min(function[function.operand(access, 1)].immediate, function[array].immediate - 1)};
}

std::vector<bool> find_splittable(const Function& function) {
  std::vector<bool> splittable(function.size());
  for (ValueId id = 0; id < function.size(); ++id) {
    splittable[id] = function[id].op == Op::array;
    if (is_element_access(function[id].op) && function[function.operand(id, 1)].op != Op::constant) {
      splittable[function.operand(id, 0)] = false;
    }
  }
  return splittable;
}

}  // namespace

bool split_arrays(Function& function) {
  const std::vector<bool> splittable = find_splittable(function);
  const auto is_split_access = [&](ValueId id) {
    return is_element_access(function[id].op) && splittable[function.operand(id, 0)];
  };
  std::map<Element, ValueId> variables;
  for (ValueId id = 0; id < function.size(); ++id) {
    if (is_split_access(id)) variables.emplace(element_of(function, id), no_value);
  }
  if (variables.empty()) return false;

  Function result;
  std::vector<ValueId> new_ids(function.size());
  for (ValueId id = 0; id < function.size(); ++id) {
    const Type type = function[id].type;
    if (splittable[id]) {
      const ValueId zero = result.append({.op = Op::constant, .type = type}, {});
      for (auto entry = variables.lower_bound({id, 0}); entry != variables.end() && entry->first.first == id; ++entry) {
        entry->second = result.append({.op = Op::variable, .type = type}, {&zero, 1});
      }
    } else if (!is_split_access(id)) {
      new_ids[id] = result.append(function[id], renamed(function.operands(id), new_ids));
    } else if (function[id].op == Op::read_element) {
      new_ids[id] = result.append({.op = Op::read, .type = type}, {&variables[element_of(function, id)], 1});
    } else {
      result.append({.op = Op::write},
                    std::array{variables[element_of(function, id)], new_ids[function.operand(id, 2)]});
    }
  }
  result.data = std::move(function.data);
  function = std::move(result);
  return true;
}

}  // namespace tessera::ir
