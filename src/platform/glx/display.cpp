#include "platform/glx/display.h"

#include <algorithm>
#include <utility>

#include "base/process_mutex.h"
#include "platform/x11/x11_presenter.h"
#include "platform/x11/xlib.h"

namespace tessera::platform::glx {
namespace {

struct ContextEntry {
  Display* creator;
  Ref<GlxContext> context;
  bool is_destroyed = false;
};

// Objects are taken out under the lock, and die outside it: destroying a context waits for its rendering.
struct Registry {
  ProcessMutex mutex;
  std::map<Display*, GlxDisplay> displays;
  std::map<GLXContext, ContextEntry> contexts;
};

Registry& registry() {
  static auto* instance = new Registry;
  return *instance;
}

void forget_display(Display* display) {
  std::unique_lock lock(registry().mutex);
  const auto forgotten = registry().displays.extract(display);
  for (auto& [handle, entry] : registry().contexts) entry.is_destroyed |= entry.creator == display;
  lock.unlock();
  sweep_contexts();
}

}  // namespace

GlxDisplay& GlxDisplay::of(Display* display) {
  const std::lock_guard lock(registry().mutex);
  if (const auto found = registry().displays.find(display); found != registry().displays.end()) return found->second;
  Ref<x11::Connection> connection = x11::connection_of(display);
  if (!connection) fail(bad_access, "Tessera needs libxcb.so.1 and libX11-xcb.so.1 to use an X display");
  x11::call_at_close(display, forget_display);
  return registry().displays.try_emplace(display, std::move(connection)).first->second;
}

GlxDisplay::GlxDisplay(Ref<x11::Connection> connection) : connection_(std::move(connection)) {
  for (const x11::ScreenFormats& formats : connection_->screens()) {
    screens_.emplace_back(static_cast<int>(screens_.size()), formats);
  }
}

const ScreenConfigs* GlxDisplay::screen(int index) const {
  return static_cast<size_t>(index) < screens_.size() ? &screens_[index] : nullptr;
}

const FbConfig* GlxDisplay::find_config(GLXFBConfig handle) const {
  for (const ScreenConfigs& screen : screens_) {
    for (const FbConfig& config : screen.all()) {
      if (static_cast<const void*>(&config) == handle) return &config;
    }
  }
  return nullptr;
}

const FbConfig* GlxDisplay::find_config(const XVisualInfo* visual) const {
  const ScreenConfigs* configs = visual ? screen(visual->screen) : nullptr;
  return configs ? configs->of_visual(visual->visualid) : nullptr;
}

const FbConfig& GlxDisplay::get_config(GLXFBConfig handle) const {
  const FbConfig* config = find_config(handle);
  if (!config) fail(bad_config, "{} is not a config of this display", static_cast<void*>(handle));
  return *config;
}

Ref<GlxDrawable> GlxDisplay::find_drawable(XID id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = drawables_.find(id); found != drawables_.end()) return found->second;
  const auto found = std::ranges::find_if(drawables_, [&](const auto& entry) {
    return entry.second->kind == GlxDrawable::Kind::window && entry.second->native == id;
  });
  return found == drawables_.end() ? nullptr : found->second;
}

Ref<GlxDrawable> GlxDisplay::get_drawable(XID id, const FbConfig* config) {
  if (Ref<GlxDrawable> known = find_drawable(id)) return known;
  forget_vanished_windows();
  x11::NativeDrawable native = x11::open_drawable(connection_, id);
  const std::optional<Size> size = native.presenter ? native.presenter->size() : std::nullopt;
  if (size && !config) config = screens_[native.screen].of_visual(native.visual->id);
  if (!size || !native.is_window || !config) fail(bad_drawable, "{:#x} is neither a GLX drawable nor a window", id);
  const auto drawable =
      make_ref<GlxDrawable>(GlxDrawable::Kind::plain_window, id, *config, *size, std::move(native.presenter));
  const std::lock_guard lock(mutex_);
  return drawables_.try_emplace(id, drawable).first->second;
}

XID GlxDisplay::add_drawable(XID id, Ref<GlxDrawable> drawable) {
  const std::lock_guard lock(mutex_);
  drawables_[id] = std::move(drawable);
  return id;
}

void GlxDisplay::remove_drawable(XID id, GlxDrawable::Kind kind, ErrorCode error) {
  const std::lock_guard lock(mutex_);
  const auto found = drawables_.find(id);
  if (found == drawables_.end() || found->second->kind != kind) fail(error, "{:#x} is not a drawable of that kind", id);
  drawables_.erase(found);
}

// Nobody tells GLX when a plain window is destroyed. Looking at each new one keeps their number in bounds.
void GlxDisplay::forget_vanished_windows() {
  const std::lock_guard lock(mutex_);
  std::erase_if(drawables_, [](const auto& entry) {
    GlxDrawable& drawable = *entry.second;
    const bool is_current = drawable.reference_count() > 1;
    return drawable.kind == GlxDrawable::Kind::plain_window && !is_current && !drawable.follow_window(nullptr);
  });
}

GLXContext add_context(Display* creator, Ref<GlxContext> context) {
  const auto handle = reinterpret_cast<GLXContext>(context.get());
  const std::lock_guard lock(registry().mutex);
  registry().contexts[handle] = {creator, std::move(context)};
  return handle;
}

Ref<GlxContext> get_context(GLXContext handle) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().contexts.find(handle);
  if (found == registry().contexts.end()) fail(bad_context, "{} is not a context", static_cast<void*>(handle));
  return found->second.context;
}

void remove_context(GLXContext handle) {
  get_context(handle);
  std::unique_lock lock(registry().mutex);
  if (const auto found = registry().contexts.find(handle); found != registry().contexts.end())
    found->second.is_destroyed = true;
  lock.unlock();
  sweep_contexts();
}

void sweep_contexts() {
  std::vector<Ref<GlxContext>> dying;
  const std::lock_guard lock(registry().mutex);
  std::erase_if(registry().contexts, [&](const auto& entry) {
    const bool dies = entry.second.is_destroyed && !entry.second.context->claim().is_held();
    if (dies) dying.push_back(entry.second.context);
    return dies;
  });
}

}  // namespace tessera::platform::glx
