#include "gl/legacy/attribute_stack/saved_attributes.h"

#include <cstring>

#include "gl/state_rows.h"

namespace tessera::gl {

SavedAttributes::SavedAttributes(Context& context, GLbitfield mask, Describe describe) : mask_(mask) {
  for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
    if (chapter) (*chapter.*describe)(context, *this);
  }
}

void SavedAttributes::add_range(const Range& range) {
  copies_.resize(copies_.size() + range.size);
  Range* last = ranges_.empty() ? nullptr : &ranges_.back();
  if (last && last->start + last->size == range.start && last->dirty == range.dirty) {
    last->size += range.size;
  } else {
    ranges_.push_back(range);
  }
}

void SavedAttributes::save(Context& context) {
  for (const auto& action : actions_) action->save(context);
  std::byte* copy = copies_.data();
  for (const Range& range : ranges_) {
    std::memcpy(copy, range.start, range.size);
    copy += range.size;
  }
}

void SavedAttributes::restore(Context& context, const SavedAttributes& twin) const {
  const std::byte* copy = copies_.data();
  for (const Range& range : twin.ranges_) {
    if (std::memcmp(range.start, copy, range.size) != 0) {
      flush_vertices(context);
      context.mark_dirty(range.dirty);
      std::memcpy(range.start, copy, range.size);
    }
    copy += range.size;
  }
  for (const auto& action : actions_) action->restore(context);
}

void SavedAttributes::clear() {
  for (const auto& action : actions_) action->clear();
}

}  // namespace tessera::gl
