#pragma once

#include <vector>

#include "gl/window_system.h"
#include "platform/surface.h"

namespace tessera::platform::osmesa {

// How a picture lies in the program's memory.
struct RowOrder {
  int row_length = 0;  // In pixels. Zero means the width.
  bool is_bottom_up = true;

  bool operator==(const RowOrder&) const = default;
};

// A surface's config must outlive it, so this base comes before that one.
struct OwnConfig {
  Config own_config;
};

// A front buffer that is copied to the program's memory at glFlush and glFinish, unless it is there already.
class BufferSurface final : private OwnConfig, public Surface {
 public:
  BufferSurface(const Config& config, Size size, const TexelLayout& layout)
      : OwnConfig{config}, Surface(own_config, size, /*srgb=*/false, Buffering::front_only), layout_(layout) {}

  void flushed(gl::Context& context, bool /*draws_to_front*/) override { copy_out(gl::recorder_of(context)); }
  // For flushes that the program did not ask for. If it has not drawn since the last, it may have freed its buffer.
  void copy_out_if_drawn(render::Recorder& recorder);

  // The depth buffer as unsigned integers, which flushes keep up to date from now on. There must be one.
  std::byte* depth_values(render::Recorder& recorder);
  int bytes_per_depth_value() const { return depth_layout().bytes; }

  void* buffer = nullptr;
  RowOrder rows;

 private:
  // What went to the program's memory, and where.
  struct Copy {
    uint32_t write_count = 0;
    void* buffer = nullptr;
    RowOrder rows;

    bool operator==(const Copy&) const = default;
  };

  void copy_out(render::Recorder& recorder);
  void copy_depth(render::Recorder& recorder);
  TexelLayout depth_layout() const;

  render::Image& front_ = *image(gl::DrawableBuffer::front);  // With no window, the size never changes.
  const TexelLayout layout_;
  std::vector<std::byte> depth_values_;
  Copy last_copy_;
};

}  // namespace tessera::platform::osmesa
