#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "gl/types.h"

namespace tessera::gl {

// One level of an attribute stack, which each chapter adds its own part to. Popping restores the parts in the order
// they were added, and then marks all state as dirty.
class SavedAttributes {
 public:
  explicit SavedAttributes(GLbitfield mask) : mask_(mask) {}

  // Whether any of these groups is being pushed.
  bool has(GLbitfield groups) const { return (mask_ & groups) != 0; }

  // Copies variables that last as long as the context, to be assigned back.
  template <class... T>
  void keep(T&... variables) {
    on_pop([&variables..., ... values = variables](Context&) { ((variables = values), ...); });
  }

  // For state that takes more than assignment: `restore(Context&)` runs at the pop.
  template <class Restore>
  void on_pop(Restore restore) {
    struct Holder final : Part {
      explicit Holder(Restore&& restore) : restore(std::move(restore)) {}
      void run(Context& context) override { restore(context); }
      Restore restore;
    };
    parts_.push_back(std::make_unique<Holder>(std::move(restore)));
  }

  void restore(Context& context) const {
    for (const std::unique_ptr<Part>& part : parts_) part->run(context);
  }

 private:
  struct Part {
    virtual ~Part() = default;
    virtual void run(Context& context) = 0;
  };

  GLbitfield mask_;
  std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace tessera::gl
