#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "base/ref.h"
#include "gl/drawable.h"
#include "platform/config.h"
#include "platform/presenter.h"
#include "platform/thread_claim.h"

namespace tessera::render {
class Recorder;
}

namespace tessera::platform {

// The largest width and height of a surface.
extern const int max_surface_size;

// A back buffer is shown by swapping, and a front buffer by flushing.
enum class Buffering : uint8_t { back_only, front_only, front_and_back };

// The storage of a default framebuffer. With a presenter, it is shown in a native drawable and follows its size.
// Wherever a context is passed, it is the calling thread's current one, or null if there is none.
class Surface : public gl::Drawable {
 public:
  // With `srgb`, the config's colour layout must have an sRGB form. Throws std::bad_alloc.
  Surface(const Config& config, Size size, bool srgb, Buffering buffering = Buffering::back_only,
          std::unique_ptr<Presenter> presenter = nullptr);
  ~Surface() override;

  render::Image* image(gl::DrawableBuffer buffer) override;
  int width() const override { return size_.load().width; }
  int height() const override { return size_.load().height; }
  void flushed(gl::Context& context, bool draws_to_front) override;
  void front_selected(gl::Context& context, bool for_drawing) override;
  void check_size(gl::Context& context, int64_t right, int64_t top) override;

  const Config& config() const { return config_; }
  bool is_srgb() const { return is_srgb_; }
  Buffering buffering() const { return buffering_; }
  ThreadClaim& claim() { return claim_; }

  // Takes on the native drawable's size. Returns false if it has gone.
  bool follow_window(gl::Context* context);
  // The same, before a context is bound. Like check_size, it asks the window system only if the size is in doubt.
  void check_size_for_binding(gl::Context* context);
  // Shows the back buffer, which keeps its contents. `damage` counts from the lower left corner; empty means all.
  // Returns false if the window has gone.
  bool swap(gl::Context* context, std::span<const Area> damage = {});
  // Shows just one area of the back buffer, which counts from the lower left corner too.
  void copy_to_front(gl::Context* context, const Area& area);
  // Whether the back buffer still holds the last frame that was swapped.
  bool holds_last_frame() const { return holds_last_frame_; }
  void set_swap_interval(int interval);
  // Fills the front buffer with what the native drawable holds.
  void load_native_contents(gl::Context* context);
  // Shows the colour buffer in some other drawable of the same size.
  bool copy_to(gl::Context* context, Presenter& destination);

 protected:
  // Changes whenever something is drawn into the image.
  static uint32_t write_count(render::Recorder& recorder, const render::Image& image);

 private:
  struct Images {
    Ref<render::Image> front, back, depth, stencil;
  };

  // To ask a server takes as long as ten draws, and a frame may bind and set viewports any number of times. So the
  // first of each asks, and the rest only if the program may have heard of a change, or reaches further out than
  // before. A swap or a new size starts this afresh.
  struct SizeChecks {
    bool has_had_binding = false;
    std::optional<Size> reach;
  };

  Images make_images(Size size) const;
  void resize(render::Recorder& recorder, Size size);
  bool show(render::Recorder& recorder, Presenter& presenter, render::Image& image, std::span<const Area> damage) const;
  void load_front(render::Recorder& recorder, const std::optional<Frame>& frame) const;

  const Config& config_;
  const bool is_srgb_;
  const Buffering buffering_;
  const std::unique_ptr<Presenter> presenter_;
  std::atomic<Size> size_;
  std::atomic<bool> holds_last_frame_{false};
  ThreadClaim claim_;

  std::mutex mutex_;  // GLX lets contexts on several threads draw into one surface.
  Images images_;
  SizeChecks checks_;
  // Few programs ever touch the front buffer of a double-buffered window, so swaps leave it out until one does.
  bool is_front_in_use_;
  bool is_front_unshown_ = false;
  uint32_t front_shown_at_ = 0;  // Its write count.
};

}  // namespace tessera::platform
