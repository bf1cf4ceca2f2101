#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "gl/context.h"

namespace tessera::gl {

// Room for some groups of attributes of one context. Each chapter says once what it has in those groups, and the room
// then serves any number of pushes.
class SavedAttributes {
 public:
  using Describe = void (ChapterState::*)(Context&, SavedAttributes&);
  SavedAttributes(Context& context, GLbitfield mask, Describe describe);

  GLbitfield mask() const { return mask_; }
  // Whether any of these groups is among them.
  bool has(GLbitfield groups) const { return (mask_ & groups) != 0; }

  // For variables that last as long as the context. A pop marks `dirty` if it has to put one back.
  template <class... T>
    requires(std::is_trivially_copyable_v<T> && ...)
  void keep(Dirty dirty, T&... variables) {
    (add_range({reinterpret_cast<std::byte*>(&variables), sizeof(T), dirty}), ...);
  }

  // For state that takes more than assignment. `save(Context&)` runs before the variables are copied, and returns the
  // function that a pop calls after they are back. That changes only the context that it is given, and does so as a
  // command would: see begin_change().
  template <class Save>
  void on_push(Save save) {
    actions_.push_back(std::make_unique<ActionOf<Save>>(std::move(save)));
  }

  void save(Context& context);
  void restore(Context& context) const { restore(context, *this); }
  // Into any context of the same API, which `twin` was made for with the same groups.
  void restore(Context& context, const SavedAttributes& twin) const;
  // Lets go of the objects that were saved.
  void clear();

 private:
  struct Range {
    std::byte* start;
    uint32_t size;
    Dirty dirty;
  };

  struct Action {
    virtual ~Action() = default;
    virtual void save(Context& context) = 0;
    virtual void restore(Context& context) const = 0;
    virtual void clear() = 0;
  };

  template <class Save>
  class ActionOf final : public Action {
   public:
    explicit ActionOf(Save save) : save_(std::move(save)) {}
    void save(Context& context) override { saved_.emplace(save_, context); }
    void restore(Context& context) const override { saved_->restore(context); }
    void clear() override { saved_.reset(); }

   private:
    // Has the function made in place, since what it captures may be large.
    struct Saved {
      Saved(const Save& save, Context& context) : restore(save(context)) {}
      std::invoke_result_t<Save, Context&> restore;
    };

    Save save_;
    std::optional<Saved> saved_;
  };

  void add_range(const Range& range);

  GLbitfield mask_;
  std::vector<Range> ranges_;
  std::vector<std::byte> copies_;  // Of the ranges, end to end.
  std::vector<std::unique_ptr<Action>> actions_;
};

}  // namespace tessera::gl
