#include "platform/x11/connection.h"

#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "platform/x11/xcb.h"

namespace tessera::platform::x11 {
namespace {

Field field_of(uint32_t mask) {
  if (mask == 0) return {};
  return {static_cast<uint8_t>(std::countr_zero(mask)), static_cast<uint8_t>(std::popcount(mask))};
}

std::optional<VisualFormat> describe(const xcb_setup_t& setup, uint8_t depth, const xcb_visualtype_t& visual) {
  if (visual._class != XCB_VISUAL_CLASS_TRUE_COLOR && visual._class != XCB_VISUAL_CLASS_DIRECT_COLOR) return {};
  const std::span formats(xcb().xcb_setup_pixmap_formats(&setup), setup.pixmap_formats_len);
  const auto format = std::ranges::find(formats, depth, &xcb_format_t::depth);
  if (format == formats.end() || (format->bits_per_pixel != 16 && format->bits_per_pixel != 32)) return {};

  const auto bytes = static_cast<uint8_t>(format->bits_per_pixel / 8);
  const uint32_t spare =
      ~0u >> (32 - format->bits_per_pixel) & ~(visual.red_mask | visual.green_mask | visual.blue_mask);
  return VisualFormat{.id = visual.visual_id,
                      .depth = depth,
                      .visual_class = visual._class,
                      .swap_size = setup.image_byte_order == XCB_IMAGE_ORDER_MSB_FIRST ? bytes : uint8_t{1},
                      .row_alignment = static_cast<uint8_t>(format->scanline_pad / 8),
                      .layout = {.bytes = bytes,
                                 .channels = {field_of(visual.red_mask), field_of(visual.green_mask),
                                              field_of(visual.blue_mask), field_of(spare)}}};
}

ScreenFormats describe(const xcb_setup_t& setup, const xcb_screen_t& screen) {
  ScreenFormats formats{.root = screen.root};
  for (auto depth = xcb().xcb_screen_allowed_depths_iterator(&screen); depth.rem > 0; xcb().xcb_depth_next(&depth)) {
    for (const xcb_visualtype_t& visual : std::span(xcb().xcb_depth_visuals(depth.data), depth.data->visuals_len)) {
      if (const std::optional<VisualFormat> format = describe(setup, depth.data->depth, visual)) {
        formats.visuals.insert(format->id == screen.root_visual ? formats.visuals.begin() : formats.visuals.end(),
                               *format);
      }
    }
  }
  return formats;
}

// Memory is shared by passing a descriptor, which needs MIT-SHM 1.2, and would break any but a local connection.
// System V segments are no substitute: from inside a container, their numbers name other memory.
bool takes_descriptors(xcb_connection_t* connection) {
  sockaddr_storage address{};
  socklen_t length = sizeof address;
  if (getsockname(xcb().xcb_get_file_descriptor(connection), reinterpret_cast<sockaddr*>(&address), &length) != 0 ||
      address.ss_family != AF_UNIX || !xcb_shm().is_loaded()) {
    return false;
  }
  const xcb_query_extension_reply_t* extension = xcb().xcb_get_extension_data(connection, xcb_shm().xcb_shm_id);
  if (!extension || !extension->present) return false;
  const auto version =
      wait_for(xcb_shm().xcb_shm_query_version_reply, connection, xcb_shm().xcb_shm_query_version(connection));
  return version && std::pair<int, int>(version->major_version, version->minor_version) >= std::pair(1, 2);
}

}  // namespace

Connection::Connection(xcb_connection_t* connection, int default_screen)
    : connection_(connection), default_screen_(default_screen), can_share_memory_(takes_descriptors(connection)) {
  const xcb_setup_t* setup = xcb().xcb_get_setup(connection);
  if (!setup) return;
  for (auto screen = xcb().xcb_setup_roots_iterator(setup); screen.rem > 0; xcb().xcb_screen_next(&screen)) {
    screens_.push_back(describe(*setup, *screen.data));
  }
}

Connection::~Connection() {
  if (is_ours_) xcb().xcb_disconnect(connection_);
}

Ref<Connection> Connection::borrow(xcb_connection_t* connection, int default_screen) {
  if (!xcb().is_loaded() || xcb().xcb_connection_has_error(connection)) return nullptr;
  return new Connection(connection, default_screen);
}

Ref<Connection> Connection::open_default() {
  if (!xcb().is_loaded()) return nullptr;
  int screen = 0;
  xcb_connection_t* opened = xcb().xcb_connect(nullptr, &screen);
  Ref<Connection> connection = borrow(opened, screen);
  if (connection) {
    connection->is_ours_ = true;
  } else {
    xcb().xcb_disconnect(opened);
  }
  return connection;
}

xcb_connection_t* Connection::get() const {
  xcb_connection_t* connection = connection_;
  return connection && !xcb().xcb_connection_has_error(connection) ? connection : nullptr;
}

// With a connection of our own, the program listens on another.
std::optional<uint64_t> Connection::bytes_heard() const {
  xcb_connection_t* connection = connection_;
  if (!connection || is_ours_ || !library<XcbCounters>().is_loaded()) return std::nullopt;
  return library<XcbCounters>().xcb_total_read(connection) - own_bytes_;
}

uint32_t Connection::new_id() const {
  xcb_connection_t* connection = get();
  return connection ? xcb().xcb_generate_id(connection) : 0;
}

}  // namespace tessera::platform::x11
