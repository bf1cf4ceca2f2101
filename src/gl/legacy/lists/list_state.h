#pragma once

#include <span>

#include "gl/chapter.h"
#include "gl/legacy/lists/display_list.h"

namespace tessera::gl {

struct ListState : ChapterState {
  static constexpr Chapter chapter = Chapter::lists;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context&, SavedAttributes& saved) override;

  Ref<DisplayList> open_list;  // Set from glNewList to glEndList.
  GLenum mode = GL_NONE;
  bool lacks_steps = false;  // A command ran out of memory while the list was open.
  GLuint base = 0;
  uint32_t depth = 0;  // Of the lists that are running.
};

// Appends to the open list, and with GL_COMPILE_AND_EXECUTE runs the step too.
void add_to_list(Context& context, const Step& step);

}  // namespace tessera::gl
