#pragma once

#include <cstdint>
#include <vector>

#include "gl/types.h"
#include "render/rect.h"

namespace tessera::gl {

struct ClientPixels;

// Bitmaps that follow one another with no other command between them, as the letters of a text do, are drawn as one.
// They wait as the vertices of immediate mode do, and never at the same time: see flush_vertices().
class BitmapBatch {
 public:
  bool is_empty() const { return places_.empty(); }

  // `place` is in the window, and `bits` starts at its corner.
  void add(Context& context, const render::Rect& place, const ClientPixels& bits);
  void draw(Context& context);

 private:
  bool can_take(Context& context, const render::Rect& place) const;

  std::vector<render::Rect> places_;
  std::vector<uint8_t> bits_;  // A byte for each pixel of each place.
  render::Rect bounds_;
};

}  // namespace tessera::gl
