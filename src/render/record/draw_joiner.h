#pragma once

#include <cstdint>

#include "base/arena.h"
#include "render/record/open_pass.h"

namespace tessera::render {

// Makes one item of short draws that follow each other under the same state, by listing their vertices. Every stage
// has a cost for each item that is as high as that of several small triangles, and fills its lanes from one at a time.
class DrawJoiner {
 public:
  // Whether the draw is short, and its program cannot tell it from a part of a longer one.
  static bool suits(const DrawItem& draw);

  // Appends a draw that suits to the last item of the pass, if that can take it. Reads the indices of both.
  bool join(const DrawItem& draw, OpenPass& pass);
  // Later draws may join this one, which suits, while it is the last of its pass. Null for none.
  void start_with(DrawItem* item) {
    item_ = item;
    capacity_ = 0;
  }

 private:
  void make_room(uint32_t count, Arena& arena);

  DrawItem* item_ = nullptr;
  uint32_t* ids_ = nullptr;
  uint32_t capacity_ = 0;  // Zero while the item has its own indices.
};

}  // namespace tessera::render
