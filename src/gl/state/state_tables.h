#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/check.h"
#include "gl/chapter.h"
#include "gl/context.h"

namespace tessera::gl {

// Finds rows by their names: a hash table with linear probing.
template <class Row, uint32_t hash_bits>
class RowTable {
 public:
  // Null if there is none.
  const Row* find(GLenum name) const { return slots_[slot_of(name)]; }

  // Of two rows with one name, the first counts.
  void add(const Row& row) {
    if (find(row.name)) return;
    TESSERA_CHECK(++count_ <= slots_.size() / 2);
    slots_[slot_of(row.name)] = &row;
  }

 private:
  size_t slot_of(GLenum name) const {
    size_t slot = name * 0x9e3779b1 >> (32 - hash_bits);
    while (slots_[slot] && slots_[slot]->name != name) [[unlikely]]
      slot = (slot + 1) % slots_.size();
    return slot;
  }

  std::array<const Row*, 1 << hash_bits> slots_{};
  size_t count_ = 0;
};

// The rows of all chapters that one API has.
class StateTables {
 public:
  // All contexts of an API share them. The context must have its chapters.
  static const StateTables& of(const Context& context);

  RowTable<Capability, 9> capabilities;
  RowTable<StateVariable, 8> indexed_variables;
  RowTable<StateVariable, 11> variables;

 private:
  void add(const Context& context, const ChapterState& chapter);
};

// Null if the context has none of this name.
inline const Capability* find_capability(const Context& context, GLenum name) {
  return context.state_tables().capabilities.find(name);
}

[[gnu::cold]] void raise_bad_capability(Context& context, GLenum name);

inline const Capability* checked_capability(Context& context, GLenum name) {
  const Capability* capability = find_capability(context, name);
  if (!capability) raise_bad_capability(context, name);
  return capability;
}

// What glGet* does with a name that is no variable.
void put_capability(Context& context, GLenum name, OutputValues out);

}  // namespace tessera::gl
