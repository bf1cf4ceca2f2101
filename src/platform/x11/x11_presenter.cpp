#include "platform/x11/x11_presenter.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/arithmetic.h"
#include "platform/mapped_memory.h"
#include "platform/x11/xcb.h"

namespace tessera::platform::x11 {
namespace {

Reply<xcb_get_geometry_reply_t> get_geometry(xcb_connection_t* server, uint32_t drawable) {
  return wait_for(xcb().xcb_get_geometry_reply, server, xcb().xcb_get_geometry(server, drawable));
}

// A picture's memory, which the server maps too if it can.
class Storage {
 public:
  Storage(Ref<Connection> connection, size_t bytes) : connection_(std::move(connection)) {
    if (connection_->can_share_memory()) share(bytes);
    if (!memory_) memory_ = map_memory(bytes, nullptr);
  }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() {
    xcb_connection_t* server = connection_->get();
    if (server && segment_ != 0) ignore_error(server, xcb_shm().xcb_shm_detach_checked(server, segment_));
  }

  std::byte* data() const { return memory_.get(); }
  uint32_t segment() const { return segment_; }  // Zero if the memory is not shared.

 private:
  // The memory serves even if the server refuses it.
  void share(size_t bytes) {
    xcb_connection_t* server = connection_->get();
    MemoryFile file(bytes);
    if (!server || !file.is_open()) return;
    memory_ = map_memory(bytes, &file);
    const uint32_t segment = xcb().xcb_generate_id(server);
    // libxcb closes the descriptor.
    if (succeeds(server, xcb_shm().xcb_shm_attach_fd_checked(server, segment, file.release(), /*read_only=*/1))) {
      segment_ = segment;
    }
  }

  Ref<Connection> connection_;
  MappedMemory memory_;
  uint32_t segment_ = 0;
};

class X11Presenter final : public Presenter {
 public:
  X11Presenter(Ref<Connection> connection, xcb_connection_t* server, uint32_t drawable, const VisualFormat& visual)
      : connection_(std::move(connection)), drawable_(drawable), visual_(visual), gc_(xcb().xcb_generate_id(server)) {
    const uint32_t exposures = 0;
    ignore_error(server, xcb().xcb_create_gc_checked(server, gc_, drawable, XCB_GC_GRAPHICS_EXPOSURES, &exposures));
  }
  ~X11Presenter() override {
    if (xcb_connection_t* server = connection_->get()) ignore_error(server, xcb().xcb_free_gc_checked(server, gc_));
  }

  std::optional<Size> size() override {
    heard_before_size_ = connection_->bytes_heard();
    return ask_for_size();
  }

  bool may_have_news() const override {
    return !heard_before_size_ || connection_->bytes_heard() != heard_before_size_;
  }

  bool present(Size picture_size, std::span<const Area> damage, Paint paint) override {
    xcb_connection_t* server = connection_->get();
    if (!server || (is_being_read_ && !ask_for_size())) return false;
    if (!storage_ || frame_.size != picture_size) {
      frame_ = frame_at(nullptr, picture_size);
      storage_.reset();
      frame_.top_row = storage_.emplace(connection_, frame_.pitch * picture_size.height).data();
    }
    for (const Area& area : damage) paint(frame_, area);
    for (const Area& area : damage) storage_->segment() != 0 ? put_shared(server, area) : put_rows(server, area);
    return xcb().xcb_flush(server) > 0;
  }

  std::optional<Frame> last_frame() override { return storage_ ? std::optional(frame_) : std::nullopt; }

  std::optional<Frame> read_native() override {
    const std::optional<Size> now = ask_for_size();
    xcb_connection_t* server = connection_->get();
    if (!now || !server) return std::nullopt;
    native_ =
        wait_for(xcb().xcb_get_image_reply, server,
                 xcb().xcb_get_image(server, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, 0, 0, now->width, now->height, ~0u));
    if (!native_) return std::nullopt;
    Frame frame = frame_at(reinterpret_cast<std::byte*>(xcb().xcb_get_image_data(native_.get())), *now);
    if (static_cast<size_t>(xcb().xcb_get_image_data_length(native_.get())) < frame.pitch * now->height) return {};
    if (visual_.depth == visual_.color_bits()) frame.layout.channels[3] = {};
    return frame;
  }

 private:
  // The server works in order, so its answer also shows that it has finished with the last picture.
  std::optional<Size> ask_for_size() {
    xcb_connection_t* server = connection_->get();
    const auto geometry = server ? get_geometry(server, drawable_) : nullptr;
    connection_->note_own_reply();
    is_being_read_ = false;
    if (!geometry) return std::nullopt;
    return Size{geometry->width, geometry->height};
  }

  Frame frame_at(std::byte* top_row, Size size) const {
    const size_t pitch = round_up(size_t{visual_.layout.bytes} * size.width, visual_.row_alignment);
    return {top_row, pitch, size, visual_.layout, visual_.swap_size};
  }

  void put_shared(xcb_connection_t* server, const Area& area) {
    const auto x = static_cast<int16_t>(area.x), y = static_cast<int16_t>(area.y);
    ignore_error(server, xcb_shm().xcb_shm_put_image_checked(server, drawable_, gc_, frame_.size.width,
                                                             frame_.size.height, x, y, area.width, area.height, x, y,
                                                             visual_.depth, XCB_IMAGE_FORMAT_Z_PIXMAP, /*send_event=*/0,
                                                             storage_->segment(), 0));
    is_being_read_ = true;
  }

  // Whole rows, as many to a request as the server takes.
  void put_rows(xcb_connection_t* server, const Area& area) const {
    constexpr size_t header_bytes = sizeof(xcb_put_image_request_t) + 4;
    const size_t room = size_t{4} * xcb().xcb_get_maximum_request_length(server) - header_bytes;
    const int most_rows = static_cast<int>(std::clamp<size_t>(room / frame_.pitch, 1, area.height));
    for (int y = area.y; y < area.y + area.height; y += most_rows) {
      const int rows = std::min(most_rows, area.y + area.height - y);
      const auto* bytes = reinterpret_cast<const uint8_t*>(frame_.top_row + y * frame_.pitch);
      ignore_error(server, xcb().xcb_put_image_checked(server, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, gc_,
                                                       frame_.size.width, rows, 0, static_cast<int16_t>(y), 0,
                                                       visual_.depth, rows * frame_.pitch, bytes));
    }
  }

  Ref<Connection> connection_;
  uint32_t drawable_;
  VisualFormat visual_;
  uint32_t gc_;
  std::optional<Storage> storage_;
  Frame frame_;
  bool is_being_read_ = false;
  std::optional<uint64_t> heard_before_size_;
  Reply<xcb_get_image_reply_t> native_;
};

}  // namespace

NativeDrawable open_drawable(const Ref<Connection>& connection, uint32_t id) {
  xcb_connection_t* server = connection->get();
  const auto geometry = server ? get_geometry(server, id) : nullptr;
  if (!geometry) return {};
  const auto window =
      wait_for(xcb().xcb_get_window_attributes_reply, server, xcb().xcb_get_window_attributes(server, id));
  const auto screen = std::ranges::find(connection->screens(), geometry->root, &ScreenFormats::root);
  if (screen == connection->screens().end()) return {};
  const auto visual = std::ranges::find_if(screen->visuals, [&](const VisualFormat& format) {
    return format.depth == geometry->depth && (!window || format.id == window->visual);
  });
  if (visual == screen->visuals.end()) return {};
  return {.presenter = std::make_unique<X11Presenter>(connection, server, id, *visual),
          .is_window = window != nullptr,
          .screen = static_cast<int>(screen - connection->screens().begin()),
          .visual = &*visual};
}

}  // namespace tessera::platform::x11
