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
  if (render::captures_frames() && last_drawn(recorder) != copied_) {
    render::capture_frame(recorder, *image(gl::DrawableBuffer::front), /*keeps_alpha=*/layout_.has(3));
  }
  read_image(recorder, *image(gl::DrawableBuffer::front), buffer, layout_, rows);
  if (!depth_values_.empty()) copy_depth(recorder);
  copied_ = last_drawn(recorder);
}

void BufferSurface::copy_out_if_drawn(render::Recorder& recorder) {
  if (last_drawn(recorder) != copied_) copy_out(recorder);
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

render::Serial BufferSurface::last_drawn(render::Recorder& recorder) {
  return last_write(recorder, *image(gl::DrawableBuffer::front));
}

TexelLayout BufferSurface::depth_layout() const { return format_info(config().depth_stencil.depth_format).layout; }

}  // namespace tessera::platform::osmesa
