#pragma once

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "gl/types.h"

namespace tessera::gl {

// One level of an attribute stack, which each chapter adds its own parts to: the same ones for the same groups.
// Popping restores the parts in the order they were added, and then marks all state as dirty.
class SavedAttributes {
 public:
  explicit SavedAttributes(GLbitfield mask) : mask_(mask) {}

  // Whether any of these groups is being pushed.
  bool has(GLbitfield groups) const { return (mask_ & groups) != 0; }

  // Copies variables that last as long as the context, to be assigned back.
  template <class... T>
  void keep(T&... variables) {
    struct Copies final : Part {
      explicit Copies(T&... originals) : variables(originals...), values(originals...) {}
      void run(Context&, Part& twin) override { static_cast<Copies&>(twin).variables = values; }
      std::tuple<T&...> variables;
      std::tuple<T...> values;
    };
    parts_.push_back(std::make_unique<Copies>(variables...));
  }

  // For state that takes more than assignment: `restore(Context&)` runs at the pop, and changes only that context.
  template <class Restore>
  void on_pop(Restore restore) {
    struct Holder final : Part {
      explicit Holder(Restore&& restore) : restore(std::move(restore)) {}
      void run(Context& context, Part&) override { restore(context); }
      Restore restore;
    };
    parts_.push_back(std::make_unique<Holder>(std::move(restore)));
  }

  void restore(Context& context) const { restore(context, *this); }
  // Into any context of the same API, which has pushed the same groups into `twin`.
  void restore(Context& context, const SavedAttributes& twin) const {
    for (size_t index = 0; index < parts_.size(); ++index) parts_[index]->run(context, *twin.parts_[index]);
  }

 private:
  struct Part {
    virtual ~Part() = default;
    virtual void run(Context& context, Part& twin) = 0;
  };

  GLbitfield mask_;
  std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace tessera::gl
