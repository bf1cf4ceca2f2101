#include "platform/osmesa/buffer_surface.h"

#include <algorithm>

#include "render/frame_capture.h"
#include "render/image.h"
#include "render/recorder.h"
#include "render/transfer.h"

namespace tessera::platform::osmesa {
namespace {

void read_image(render::Recorder& recorder, render::Image& image, void* memory, const TexelLayout& layout,
                RowOrder rows) {
  const uint32_t width = image.shape().width;
  const uint32_t height = image.shape().height;
  const size_t pitch = (rows.row_length > 0 ? static_cast<size_t>(rows.row_length) : width) * layout.bytes;
  const size_t bottom_row = rows.is_bottom_up ? 0 : (height - 1) * pitch;
  const render::Pixels pixels{.start = reinterpret_cast<uintptr_t>(memory) + bottom_row,
                              .row_pitch = rows.is_bottom_up ? pitch : -pitch,
                              .layout = layout};
  // Rows shorter than the picture's hold its left part.
  const auto visible = static_cast<uint32_t>(std::min<size_t>(width, pitch / layout.bytes));
  render::read_back(recorder, pixels, {.image = &image, .width = visible, .height = height});
}

}  // namespace

void BufferSurface::copy_out(render::Recorder& recorder) {
  const Copy copy = {write_count(recorder, front_), buffer, rows};
  if (render::captures_frames() && copy.write_count != last_copy_.write_count) {
    render::capture_frame(recorder, front_, /*keeps_alpha=*/layout_.has(3));
  }
  if (copy != last_copy_) read_image(recorder, front_, buffer, layout_, rows);
  if (!depth_values_.empty()) copy_depth(recorder);
  last_copy_ = copy;
}

void BufferSurface::copy_out_if_drawn(render::Recorder& recorder) {
  if (write_count(recorder, front_) != last_copy_.write_count) copy_out(recorder);
}

std::byte* BufferSurface::depth_values(render::Recorder& recorder) {
  depth_values_.resize(static_cast<size_t>(width()) * height() * bytes_per_depth_value());
  copy_depth(recorder);
  return depth_values_.data();
}

void BufferSurface::copy_depth(render::Recorder& recorder) {
  read_image(recorder, *image(gl::DrawableBuffer::depth), depth_values_.data(), depth_layout(),
             {.is_bottom_up = rows.is_bottom_up});
}

TexelLayout BufferSurface::depth_layout() const { return format_info(config().depth_stencil.depth_format).layout; }

}  // namespace tessera::platform::osmesa
