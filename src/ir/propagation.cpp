#include "ir/propagation.h"

#include <numeric>
#include <span>
#include <vector>

namespace tessera::ir {
namespace {

// The instructions that have each value as an operand.
class Users {
 public:
  explicit Users(const Function& function) : starts_(function.size() + 1) {
    for (ValueId id = 0; id < function.size(); ++id) {
      for (const ValueId operand : function.operands(id)) ++starts_[operand];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    users_.resize(starts_.back());
    for (ValueId id = 0; id < function.size(); ++id) {
      for (const ValueId operand : function.operands(id)) users_[--starts_[operand]] = id;
    }
  }

  std::span<const ValueId> of(ValueId id) const { return {users_.data() + starts_[id], starts_[id + 1] - starts_[id]}; }

 private:
  std::vector<uint32_t> starts_;
  std::vector<ValueId> users_;
};

}  // namespace

void propagate_to_users(const Function& function, FunctionRef<bool(ValueId)> update) {
  std::vector<ValueId> grown;
  for (ValueId id = 0; id < function.size(); ++id) {
    // The users of anything but storage are still to come.
    if (update(id) && holder_of(function, id) != id) grown.push_back(holder_of(function, id));
  }
  if (grown.empty()) return;
  const Users users(function);
  while (!grown.empty()) {
    const ValueId value = grown.back();
    grown.pop_back();
    for (const ValueId user : users.of(value)) {
      if (update(user)) grown.push_back(holder_of(function, user));
    }
  }
}

}  // namespace tessera::ir
