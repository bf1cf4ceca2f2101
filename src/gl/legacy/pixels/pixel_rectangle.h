#pragma once

#include <cstdint>

#include "gl/pixels/box.h"
#include "render/rect.h"
#include "shader/legacy/adaptation.h"

namespace tessera::render {
class Image;
}

namespace tessera::gl {

// Where a rectangle of pixels lands in the draw framebuffer (GL 3.3 compatibility, 3.7.5). Only the part of the source
// that can be seen need be fetched, into an image of that size.
class PixelRectangle {
 public:
  // Source pixel (0, 0) has its corner at (x, y); only those in `source` are drawn. The draw framebuffer is complete.
  PixelRectangle(Context& context, const render::Rect& source, double x, double y, double zoom_x, double zoom_y);

  bool is_empty() const { return columns_.is_empty() || rows_.is_empty(); }
  Box visible_source() const;
  render::Rect window_area() const { return {columns_.start, rows_.start, columns_.end, rows_.end}; }

  // Makes fragments, which take their colour, their depth or their existence from the image.
  void draw(render::Image& image, shader::PixelSource source) const;
  // Stores depth or stencil, subject to nothing but the scissor test and the write mask.
  void store(render::Image& image) const;

 private:
  struct Span {
    Span(int32_t source_start, int32_t source_end, double origin, double zoom, int32_t clip_start, int32_t clip_end);

    bool is_empty() const { return end <= start; }
    double source_at(double window) const { return (window - origin) / zoom; }

    double origin;  // Of source pixel 0, in the window.
    double zoom;
    int32_t start = 0;  // The pixels of the framebuffer.
    int32_t end = 0;
    int32_t source_start = 0;  // The source pixels that those show.
    int32_t source_end = 0;
  };

  PixelRectangle(Context& context, const render::Rect& source, double x, double y, double zoom_x, double zoom_y,
                 const render::Rect& clip);
  void blit(render::Image& image, uint32_t point, uint8_t stencil_write_mask = 0xff) const;
  bool can_blit_color() const;
  void set_rectangle_values() const;

  Context& context_;
  Span columns_;
  Span rows_;
};

}  // namespace tessera::gl
