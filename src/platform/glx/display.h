#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "base/process_mutex.h"
#include "platform/context.h"
#include "platform/glx/fb_config.h"
#include "platform/x11/connection.h"

// Last, as they define macros with common names.
#include <GL/glx.h>
#include <GL/glxext.h>

#include "platform/glx/error.h"

namespace tessera::platform::glx {

// What a GLXContext points to.
struct GlxContext final : Context {
  GlxContext(const gl::ContextConfig& attributes, const FbConfig* config, int screen, Context* share)
      : Context(attributes, config ? config->buffers : nullptr, share),
        fb_config(config ? std::optional(*config) : std::nullopt),
        screen(screen) {}

  const std::optional<FbConfig> fb_config;  // A copy, as a current context outlives its display.
  const int screen;
};

struct GlxDrawable final : Surface {
  // A plain window is an X window that the program has made current with no glXCreateWindow.
  enum class Kind : uint8_t { plain_window, window, pixmap, pbuffer };

  GlxDrawable(Kind kind, XID native, const FbConfig& config, Size size, std::unique_ptr<Presenter> presenter)
      : Surface(*config.buffers, size, config.is_srgb,
                kind == Kind::pixmap ? Buffering::front_only : config.buffering(), std::move(presenter)),
        kind(kind),
        native(native),
        config_id(config.id),
        screen(config.screen) {}

  const Kind kind;
  const XID native;
  const int config_id;
  const int screen;

  // These change nothing, but programs can read them back.
  bool is_largest = false;
  std::atomic<int> swap_interval{1};
  std::atomic<unsigned long> event_mask{0};
};

// Everything of GLX on one X display. It goes when the program closes the display.
class GlxDisplay {
 public:
  static GlxDisplay& of(Display* display);
  explicit GlxDisplay(Ref<x11::Connection> connection);

  const Ref<x11::Connection>& connection() const { return connection_; }
  // Null if there is no such screen.
  const ScreenConfigs* screen(int index) const;
  const FbConfig* find_config(GLXFBConfig handle) const;
  const FbConfig* find_config(const XVisualInfo* visual) const;
  const FbConfig& get_config(GLXFBConfig handle) const;

  // Also by the id of the X window behind it. Null if there is none.
  Ref<GlxDrawable> find_drawable(XID id);
  // Makes a drawable of a plain window at first sight, with `config`, or else with its visual's.
  Ref<GlxDrawable> get_drawable(XID id, const FbConfig* config = nullptr);
  XID add_drawable(XID id, Ref<GlxDrawable> drawable);
  void remove_drawable(XID id, GlxDrawable::Kind kind, ErrorCode error);

 private:
  void forget_vanished_windows();

  Ref<x11::Connection> connection_;
  std::vector<ScreenConfigs> screens_;
  ProcessMutex mutex_;
  std::map<XID, Ref<GlxDrawable>> drawables_;
};

// Programs use a context on other connections to the same server, so all displays share one table of them.
GLXContext add_context(Display* creator, Ref<GlxContext> context);
Ref<GlxContext> get_context(GLXContext handle);
// A context that is current keeps its handle until it is released, and then goes at the next sweep.
void remove_context(GLXContext handle);
void sweep_contexts();

}  // namespace tessera::platform::glx
