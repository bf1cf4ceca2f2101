#pragma once

namespace tessera::platform {

// Calls visit(name, value) for each pair of a list that ends with the name `last`. A null list is empty.
template <int last, class Value, class Visit>
void for_each_pair(const Value* list, Visit visit) {
  for (; list && list[0] != last; list += 2) visit(list[0], list[1]);
}

}  // namespace tessera::platform
