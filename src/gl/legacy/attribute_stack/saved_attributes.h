#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "gl/context.h"

namespace tessera::gl {

// One level of an attribute stack, which each chapter adds its own parts to: the same ones for the same groups.
class SavedAttributes {
 public:
  // Empties the level, which keeps its memory, for a push of these groups.
  void reset(GLbitfield mask);

  GLbitfield mask() const { return mask_; }
  // Whether any of these groups is being pushed.
  bool has(GLbitfield groups) const { return (mask_ & groups) != 0; }

  // Copies variables that last as long as the context. The pop marks `dirty` if it has to put one back.
  template <class... T>
    requires(std::is_trivially_copyable_v<T> && ...)
  void keep(Dirty dirty, T&... variables) {
    (std::memcpy(add_variable({&variables, sizeof(T), dirty}), &variables, sizeof(T)), ...);
  }

  // For state that takes more than assignment. This runs after the variables are back, changes only the context that it
  // is given, and does so as a command would: see begin_change().
  void on_pop(std::function<void(Context&)> restore) { actions_.push_back(std::move(restore)); }

  void restore(Context& context) const { restore(context, *this); }
  // Into any context of the same API, which has pushed the same groups into `twin`.
  void restore(Context& context, const SavedAttributes& twin) const;

 private:
  struct Variable {
    void* address;
    uint32_t size;
    Dirty dirty;
  };

  // Returns the room for its copy.
  std::byte* add_variable(Variable variable) {
    if (used_bytes_ + variable.size > copies_.size()) copies_.resize(used_bytes_ + variable.size);
    variables_.push_back(variable);
    return &copies_[std::exchange(used_bytes_, used_bytes_ + variable.size)];
  }

  GLbitfield mask_ = 0;
  std::vector<Variable> variables_;
  std::vector<std::byte> copies_;  // Of the variables, end to end.
  size_t used_bytes_ = 0;
  std::vector<std::function<void(Context&)>> actions_;
};

}  // namespace tessera::gl
