#include "platform/surface.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/trace.h"
#include "gl/window_system.h"
#include "render/device.h"
#include "render/frame_capture.h"
#include "render/image.h"
#include "render/recorder.h"
#include "render/transfer.h"

namespace tessera::platform {
namespace {

// The context's recorder, or else one that lasts for this call.
class Commands {
 public:
  explicit Commands(gl::Context* context)
      : recorder(context ? gl::recorder_of(*context) : own_.emplace(make_ref<render::Device>())) {}
  ~Commands() {
    if (own_) own_->finish();
  }

 private:
  std::optional<render::Recorder> own_;

 public:
  render::Recorder& recorder;
};

Size size_of(const render::Image& image) {
  return {static_cast<int>(image.shape().width), static_cast<int>(image.shape().height)};
}

Size smaller(Size a, Size b) { return {std::min(a.width, b.width), std::min(a.height, b.height)}; }
Size larger(Size a, Size b) { return {std::max(a.width, b.width), std::max(a.height, b.height)}; }

// An image counts rows upwards, and a frame downwards.
render::ImageBox box_of(render::Image& image, const Area& area) {
  return {.image = &image,
          .x = static_cast<uint32_t>(area.x),
          .y = static_cast<uint32_t>(size_of(image).height - area.y - area.height),
          .width = static_cast<uint32_t>(area.width),
          .height = static_cast<uint32_t>(area.height)};
}

render::Pixels pixels_of(const Frame& frame, const Area& area) {
  const std::byte* lowest_row = frame.top_row + (area.y + area.height - 1) * frame.pitch;
  return {.start = reinterpret_cast<uintptr_t>(lowest_row + ptrdiff_t{area.x} * frame.layout.bytes),
          .row_pitch = -frame.pitch,
          .layout = frame.layout,
          .swap_size = frame.swap_size};
}

// The part that both have, with their top left corners together.
void copy_overlap(render::Recorder& recorder, render::Image* to, render::Image* from) {
  if (!to) return;
  const Size size = smaller(size_of(*to), size_of(*from));
  const Area area{0, 0, size.width, size.height};
  render::copy_image(recorder, box_of(*to, area), box_of(*from, area));
}

std::vector<Area> clip_and_flip(std::span<const Area> damage, Size size) {
  if (damage.empty()) return {{0, 0, size.width, size.height}};
  std::vector<Area> areas;
  for (const Area& area : damage) {
    const render::Rect inside = render::Rect::sized(area.x, area.y, std::max(area.width, 0), std::max(area.height, 0))
                                    .intersection({0, 0, size.width, size.height});
    if (!inside.is_empty()) areas.push_back({inside.left, size.height - inside.top, inside.width(), inside.height()});
  }
  return areas;
}

}  // namespace

const int max_surface_size = render::max_image_size;

Surface::Surface(const Config& config, Size size, bool srgb, Buffering buffering, std::unique_ptr<Presenter> presenter)
    : config_(config),
      is_srgb_(srgb),
      buffering_(buffering),
      presenter_(std::move(presenter)),
      size_(smaller(size, {max_surface_size, max_surface_size})),
      images_(make_images(size_)),
      is_front_in_use_(buffering == Buffering::front_only) {}

Surface::~Surface() = default;

render::Image* Surface::image(gl::DrawableBuffer buffer) {
  const std::lock_guard lock(mutex_);
  switch (buffer) {
    case gl::DrawableBuffer::front: return images_.front.get();
    case gl::DrawableBuffer::back: return images_.back.get();
    case gl::DrawableBuffer::depth: return images_.depth.get();
    case gl::DrawableBuffer::stencil: return images_.stencil.get();
    case gl::DrawableBuffer::count: break;
  }
  unreachable();
}

void Surface::flushed(gl::Context& context, bool draws_to_front) {
  if (!presenter_ || buffering_ == Buffering::back_only) return;
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(is_front_unshown_, draws_to_front) && !draws_to_front) return;
    is_front_in_use_ = true;
    // Showing an unchanged buffer would cover what the program has drawn there through the window system.
    render::Recorder& recorder = gl::recorder_of(context);
    const uint32_t drawn = write_count(recorder, *images_.front);
    if (std::exchange(front_shown_at_, drawn) == drawn) return;
    show(recorder, *presenter_, *images_.front, {});
  }
  follow_window(&context);
}

void Surface::front_selected(gl::Context& context, bool for_drawing) {
  const std::lock_guard lock(mutex_);
  is_front_unshown_ |= for_drawing;
  if (!std::exchange(is_front_in_use_, true) && presenter_ && images_.front) {
    render::Recorder& recorder = gl::recorder_of(context);
    load_front(recorder, presenter_->last_frame());
    front_shown_at_ = write_count(recorder, *images_.front);
  }
}

void Surface::check_size(gl::Context& context, int64_t right, int64_t top) {
  if (!presenter_) return;
  {
    const std::lock_guard lock(mutex_);
    const auto limited = [](int64_t edge) { return static_cast<int>(std::min<int64_t>(edge, max_surface_size)); };
    const Size reach = larger({limited(right), limited(top)}, checks_.reach.value_or(size_));
    if (std::exchange(checks_.reach, reach) == reach && !presenter_->may_have_news()) return;
  }
  follow_window(&context);
}

void Surface::check_size_for_binding(gl::Context* context) {
  if (!presenter_) return;
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(checks_.has_had_binding, true) && !presenter_->may_have_news()) return;
  }
  follow_window(context);
}

bool Surface::follow_window(gl::Context* context) {
  if (!presenter_) return true;
  {
    const std::lock_guard lock(mutex_);
    const std::optional<Size> size = presenter_->size();
    if (!size) return false;
    if (*size != size_.load()) resize(Commands(context).recorder, *size);
  }
  if (context) gl::reattach_drawables(*context);
  return true;
}

bool Surface::swap(gl::Context* context, std::span<const Area> damage) {
  const trace::Span span("swap buffers");
  if (context) gl::flush(*context);
  if (buffering_ == Buffering::front_only) return true;
  {
    const std::lock_guard lock(mutex_);
    const Commands commands(context);
    if (presenter_) {
      // The workers are drawing the frame while the server answers.
      const std::optional<Size> size = presenter_->size();
      if (!holds_last_frame_) damage = {};
      if (!size || !show(commands.recorder, *presenter_, *images_.back, damage)) return false;
      holds_last_frame_ = true;
      checks_ = {};
      resize(commands.recorder, *size);
    } else if (render::captures_frames()) {
      render::capture_frame(commands.recorder, *images_.back, /*keeps_alpha=*/false);
    }
    if (is_front_in_use_ || !presenter_) copy_overlap(commands.recorder, images_.front.get(), images_.back.get());
  }
  if (context) gl::reattach_drawables(*context);
  return true;
}

void Surface::copy_to_front(gl::Context* context, const Area& area) {
  if (context) gl::flush(*context);
  if (buffering_ != Buffering::front_and_back) return;
  const std::lock_guard lock(mutex_);
  const Commands commands(context);
  // From now on the front buffer is more than the last frame.
  if (!std::exchange(is_front_in_use_, true) && presenter_) load_front(commands.recorder, presenter_->last_frame());
  for (const Area& inside : clip_and_flip({&area, 1}, size_)) {
    render::copy_image(commands.recorder, box_of(*images_.front, inside), box_of(*images_.back, inside));
    if (presenter_) show(commands.recorder, *presenter_, *images_.front, {&area, 1});
  }
}

void Surface::set_swap_interval(int interval) {
  const std::lock_guard lock(mutex_);
  if (presenter_) presenter_->set_swap_interval(interval);
}

void Surface::load_native_contents(gl::Context* context) {
  if (context) gl::flush(*context);
  const std::lock_guard lock(mutex_);
  checks_ = {};
  if (!presenter_ || !is_front_in_use_) return;
  const Commands commands(context);
  load_front(commands.recorder, presenter_->read_native());
  front_shown_at_ = write_count(commands.recorder, *images_.front);
}

bool Surface::copy_to(gl::Context* context, Presenter& destination) {
  const std::lock_guard lock(mutex_);
  return show(Commands(context).recorder, destination, images_.back ? *images_.back : *images_.front, {});
}

uint32_t Surface::write_count(render::Recorder& recorder, const render::Image& image) {
  recorder.flush();
  return image.write_count();
}

Surface::Images Surface::make_images(Size size) const {
  // A surface may be empty, but an image may not.
  const auto at_least_one = [](int value) { return static_cast<uint32_t>(std::max(value, 1)); };
  const auto make = [&](bool is_wanted, Format format) -> Ref<render::Image> {
    if (!is_wanted) return nullptr;
    return make_ref<render::Image>(render::ImageShape{.format = format,
                                                      .width = at_least_one(size.width),
                                                      .height = at_least_one(size.height),
                                                      .samples = at_least_one(config_.samples)});
  };
  const Format color = is_srgb_ ? config_.color.srgb_format : config_.color.format;
  return {.front = make(buffering_ != Buffering::back_only, color),
          .back = make(buffering_ != Buffering::front_only, color),
          .depth = make(config_.depth_stencil.depth_bits > 0, config_.depth_stencil.depth_format),
          .stencil = make(config_.depth_stencil.stencil_bits > 0, Format::stencil8)};
}

// The size may change in the middle of a frame, so what has been drawn is kept.
void Surface::resize(render::Recorder& recorder, Size size) {
  size = smaller(size, {max_surface_size, max_surface_size});
  if (size == size_.load()) return;
  const Images resized = make_images(size);
  if (is_front_in_use_) copy_overlap(recorder, resized.front.get(), images_.front.get());
  copy_overlap(recorder, resized.back.get(), images_.back.get());
  copy_overlap(recorder, resized.depth.get(), images_.depth.get());
  copy_overlap(recorder, resized.stencil.get(), images_.stencil.get());
  images_ = resized;
  front_shown_at_ = 0;
  size_ = size;
  checks_ = {};
  holds_last_frame_ = false;
}

bool Surface::show(render::Recorder& recorder, Presenter& presenter, render::Image& image,
                   std::span<const Area> damage) const {
  if (render::captures_frames()) render::capture_frame(recorder, image, /*keeps_alpha=*/false);
  return presenter.present(size_of(image), clip_and_flip(damage, size_of(image)),
                           [&](const Frame& frame, const Area& area) {
                             render::read_back(recorder, pixels_of(frame, area), box_of(image, area));
                           });
}

void Surface::load_front(render::Recorder& recorder, const std::optional<Frame>& frame) const {
  if (!frame) return;
  render::Image& front = *images_.front;
  const Size size = smaller(frame->size, size_of(front));
  const Area area{0, 0, size.width, size.height};
  if (front.shape().samples == 1) return render::upload(recorder, box_of(front, area), pixels_of(*frame, area));

  // Only a blit fills every sample.
  const auto flat = make_ref<render::Image>(
      render::ImageShape{.format = front.format(), .width = front.shape().width, .height = front.shape().height});
  render::upload(recorder, box_of(*flat, area), pixels_of(*frame, area));
  const render::Rect all = render::Rect::sized(0, 0, front.shape().width, front.shape().height);
  const Format bits = linear_twin(front.format());
  render::blit(recorder, {.to = {.image = &front, .format = bits, .corners = all},
                          .from = {.image = flat.get(), .format = bits, .corners = all}});
}

}  // namespace tessera::platform
