// Windows, pixmaps and pbuffers (GLX 1.4, 3.3.4 to 3.3.6), and swapping.
#include <algorithm>
#include <optional>
#include <utility>

#include "platform/attribute_list.h"
#include "platform/glx/commands.h"
#include "platform/x11/x11_presenter.h"

namespace tessera::platform::glx {
namespace {

using Kind = GlxDrawable::Kind;

constexpr int max_swap_interval = 1000;

XID create_native(GlxDisplay& display, Kind kind, const FbConfig& config, XID id) {
  const bool is_window = kind == Kind::window;
  x11::NativeDrawable native = x11::open_drawable(display.connection(), id);
  const std::optional<Size> size = native.presenter ? native.presenter->size() : std::nullopt;
  if (!size || native.is_window != is_window) {
    fail(is_window ? bad_window : bad_pixmap, "{:#x} is not a {} in true colour", id, is_window ? "window" : "pixmap");
  }
  if (native.screen != config.screen) fail(bad_match, "the config is for another screen");
  const auto drawable = make_ref<GlxDrawable>(kind, id, config, *size, std::move(native.presenter));
  if (!is_window) drawable->load_native_contents(nullptr);
  return display.add_drawable(display.connection()->new_id(), drawable);
}

GlxDrawable* current_drawable() { return static_cast<GlxDrawable*>(current_binding().draw.get()); }

}  // namespace

GLXWindow create_window(Display* display, GLXFBConfig config, Window window, const int*) {
  GlxDisplay& state = GlxDisplay::of(display);
  if (const Ref<GlxDrawable> other = state.find_drawable(window); other && other->kind == Kind::window) {
    fail(bad_alloc, "{:#x} has a GLXWindow already", window);
  }
  return create_native(state, Kind::window, state.get_config(config), window);
}

GLXPixmap create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap, const int*) {
  GlxDisplay& state = GlxDisplay::of(display);
  return create_native(state, Kind::pixmap, state.get_config(config), pixmap);
}

GLXPixmap create_glx_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap) {
  GlxDisplay& state = GlxDisplay::of(display);
  const FbConfig* config = state.find_config(visual);
  if (!config) fail(bad_value, "OpenGL cannot draw into that visual");
  return create_native(state, Kind::pixmap, *config, pixmap);
}

GLXPbuffer create_pbuffer(Display* display, GLXFBConfig handle, const int* attributes) {
  GlxDisplay& state = GlxDisplay::of(display);
  const FbConfig& config = state.get_config(handle);
  Size size;
  bool is_largest = false;
  for_each_pair<None>(attributes, [&](int name, int value) {
    if (name == GLX_PBUFFER_WIDTH) size.width = value;
    if (name == GLX_PBUFFER_HEIGHT) size.height = value;
    if (name == GLX_LARGEST_PBUFFER) is_largest = value != False;
  });
  if (std::min(size.width, size.height) < 0) fail(bad_value, "the size {}x{} is negative", size.width, size.height);
  if (std::max(size.width, size.height) > max_surface_size && !is_largest) {
    fail(bad_alloc, "{}x{} is over the limit of {} a side", size.width, size.height, max_surface_size);
  }
  const auto drawable = make_ref<GlxDrawable>(Kind::pbuffer, None, config, size, nullptr);
  drawable->is_largest = is_largest;
  return state.add_drawable(state.connection()->new_id(), drawable);
}

void destroy_window(Display* display, GLXWindow window) {
  GlxDisplay& state = GlxDisplay::of(display);
  const Ref<GlxDrawable> drawable = state.find_drawable(window);
  state.remove_drawable(window, Kind::window, bad_glx_window);
  if (!drawable->follow_window(current_gl_context())) fail(bad_glx_window, "{:#x} went when its X window did", window);
}

void destroy_pixmap(Display* display, GLXPixmap pixmap) {
  GlxDisplay::of(display).remove_drawable(pixmap, Kind::pixmap, bad_glx_pixmap);
}

void destroy_pbuffer(Display* display, GLXPbuffer pbuffer) {
  GlxDisplay::of(display).remove_drawable(pbuffer, Kind::pbuffer, bad_pbuffer);
}

void query_drawable(Display* display, GLXDrawable id, int attribute, unsigned* value) {
  const Ref<GlxDrawable> drawable = GlxDisplay::of(display).get_drawable(id);
  const bool needs_size = attribute == GLX_WIDTH || attribute == GLX_HEIGHT || attribute == GLX_BACK_BUFFER_AGE_EXT;
  if (needs_size) drawable->follow_window(current_gl_context());
  switch (attribute) {
    case GLX_WIDTH: *value = drawable->width(); break;
    case GLX_HEIGHT: *value = drawable->height(); break;
    case GLX_FBCONFIG_ID: *value = drawable->config_id; break;
    case GLX_SCREEN: *value = drawable->screen; break;
    case GLX_PRESERVED_CONTENTS: *value = True; break;
    case GLX_LARGEST_PBUFFER: *value = drawable->is_largest; break;
    case GLX_EVENT_MASK: *value = drawable->event_mask; break;
    case GLX_SWAP_INTERVAL_EXT: *value = drawable->swap_interval; break;
    case GLX_MAX_SWAP_INTERVAL_EXT: *value = max_swap_interval; break;
    case GLX_BACK_BUFFER_AGE_EXT:
      if (drawable != current_drawable()) fail(bad_drawable, "the drawable is not current, so its buffer has no age");
      *value = drawable->holds_last_frame();
      break;
    default: break;  // GLX has no error for this.
  }
}

// The only event is for a pbuffer that has lost its contents, which ours never do.
void select_event(Display* display, GLXDrawable id, unsigned long mask) {
  GlxDisplay::of(display).get_drawable(id)->event_mask = mask;
}

void get_selected_event(Display* display, GLXDrawable id, unsigned long* mask) {
  *mask = GlxDisplay::of(display).get_drawable(id)->event_mask;
}

// Programs often swap once more after their window has gone, and an X error would end them. So that does nothing.
void swap_buffers(Display* display, GLXDrawable id) {
  GlxDisplay::of(display).get_drawable(id)->swap(current_gl_context());
}

void copy_sub_buffer(Display* display, GLXDrawable id, int x, int y, int width, int height) {
  GlxDisplay::of(display).get_drawable(id)->copy_to_front(current_gl_context(), {x, y, width, height});
}

void swap_interval_ext(Display* display, GLXDrawable id, int interval) {
  if (interval < 0) fail(bad_value, "the interval {} is negative", interval);
  GlxDisplay::of(display).get_drawable(id)->swap_interval = std::min(interval, max_swap_interval);
}

int swap_interval_mesa(unsigned interval) {
  if (static_cast<int>(interval) < 0) return GLX_BAD_VALUE;
  if (!current_drawable()) return GLX_BAD_CONTEXT;
  current_drawable()->swap_interval = std::min<int>(static_cast<int>(interval), max_swap_interval);
  return Success;
}

int swap_interval_sgi(int interval) { return interval <= 0 ? GLX_BAD_VALUE : swap_interval_mesa(interval); }

int get_swap_interval_mesa() { return current_drawable() ? current_drawable()->swap_interval.load() : 0; }

}  // namespace tessera::platform::glx
