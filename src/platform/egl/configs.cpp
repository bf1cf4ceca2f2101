// Listing, choosing and querying configs (EGL 1.5, 3.4).
#include <algorithm>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "platform/config_criteria.h"
#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/display.h"

namespace tessera::platform::egl {
namespace {

// A config as one display offers it.
struct Offer : Config {
  Offer(const Config& config, const WindowSystem* windows)
      : Config(config),
        types(surface_types(config, windows)),
        visual(types & EGL_WINDOW_BIT ? *windows->visual_of(config) : NativeVisual{0, EGL_NONE}) {}

  EGLint types;
  NativeVisual visual;
};

constexpr EGLint client_apis = EGL_OPENGL_BIT | EGL_OPENGL_ES_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT;

EGLint binds_to_textures(const Offer& config) { return config.samples == 0; }

// Table 3.4.
constexpr ConfigAttribute<Offer> config_attributes[] = {
    {EGL_BUFFER_SIZE, Match::at_least, 0, [](const Offer& c) { return c.color.bits(); }},
    {EGL_RED_SIZE, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.color.red_bits; }},
    {EGL_GREEN_SIZE, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.color.green_bits; }},
    {EGL_BLUE_SIZE, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.color.blue_bits; }},
    {EGL_ALPHA_SIZE, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.color.alpha_bits; }},
    {EGL_DEPTH_SIZE, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.depth_stencil.depth_bits; }},
    {EGL_STENCIL_SIZE, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.depth_stencil.stencil_bits; }},
    {EGL_SAMPLE_BUFFERS, Match::at_least, 0, [](const Offer& c) -> EGLint { return c.samples > 0; }},
    {EGL_SAMPLES, Match::at_least, 0, [](const Offer& c) { return c.samples; }},
    {EGL_CONFIG_ID, Match::exact, EGL_DONT_CARE, [](const Offer& c) { return c.id; }},
    {EGL_MAX_PBUFFER_WIDTH, Match::ignored, 0, [](const Offer&) { return max_surface_size; }},
    {EGL_MAX_PBUFFER_HEIGHT, Match::ignored, 0, [](const Offer&) { return max_surface_size; }},
    {EGL_MAX_PBUFFER_PIXELS, Match::ignored, 0, [](const Offer&) { return max_surface_size * max_surface_size; }},
    {EGL_LUMINANCE_SIZE, Match::at_least, 0, always<0>},
    {EGL_ALPHA_MASK_SIZE, Match::at_least, 0, always<0>},
    {EGL_BIND_TO_TEXTURE_RGB, Match::exact, EGL_DONT_CARE, binds_to_textures},
    {EGL_BIND_TO_TEXTURE_RGBA, Match::exact, EGL_DONT_CARE, binds_to_textures},
    {EGL_COLOR_BUFFER_TYPE, Match::exact, EGL_RGB_BUFFER, always<EGL_RGB_BUFFER>},
    {EGL_CONFIG_CAVEAT, Match::exact, EGL_DONT_CARE, always<EGL_NONE>},
    {EGL_CONFORMANT, Match::mask, 0, always<client_apis>},
    {EGL_LEVEL, Match::exact, 0, always<0>},
    {EGL_MAX_SWAP_INTERVAL, Match::exact, EGL_DONT_CARE, always<1>},
    {EGL_MIN_SWAP_INTERVAL, Match::exact, EGL_DONT_CARE, always<0>},
    {EGL_NATIVE_RENDERABLE, Match::exact, EGL_DONT_CARE, always<EGL_FALSE>},
    {EGL_NATIVE_VISUAL_TYPE, Match::exact, EGL_DONT_CARE, [](const Offer& c) { return c.visual.type; }},
    {EGL_NATIVE_VISUAL_ID, Match::ignored, 0, [](const Offer& c) { return c.visual.id; }},
    {EGL_RENDERABLE_TYPE, Match::mask, EGL_OPENGL_ES_BIT, always<client_apis>},
    {EGL_SURFACE_TYPE, Match::mask, EGL_WINDOW_BIT, [](const Offer& c) { return c.types; }},
    {EGL_TRANSPARENT_TYPE, Match::exact, EGL_NONE, always<EGL_NONE>},
    // These count only for configs with transparency.
    {EGL_TRANSPARENT_RED_VALUE, Match::ignored, 0, always<0>},
    {EGL_TRANSPARENT_GREEN_VALUE, Match::ignored, 0, always<0>},
    {EGL_TRANSPARENT_BLUE_VALUE, Match::ignored, 0, always<0>},
};

const ConfigAttribute<Offer>& get_attribute(EGLint name) {
  const ConfigAttribute<Offer>* attribute = find_attribute(config_attributes, name);
  if (!attribute) fail(EGL_BAD_ATTRIBUTE, "{:#x} is not an attribute of a config", name);
  return *attribute;
}

bool is_legal_value(const ConfigAttribute<Offer>& attribute, EGLint value) {
  if (value == EGL_DONT_CARE) return attribute.name != EGL_LEVEL;
  switch (attribute.name) {
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE: return value == EGL_FALSE || value == EGL_TRUE;
    case EGL_COLOR_BUFFER_TYPE: return value == EGL_RGB_BUFFER || value == EGL_LUMINANCE_BUFFER;
    case EGL_CONFIG_CAVEAT: return value == EGL_NONE || value == EGL_SLOW_CONFIG || value == EGL_NON_CONFORMANT_CONFIG;
    case EGL_TRANSPARENT_TYPE: return value == EGL_NONE || value == EGL_TRANSPARENT_RGB;
    default: return attribute.match != Match::at_least || value >= 0;
  }
}

// The attribute list of eglChooseConfig.
struct Criteria : ConfigCriteria<Offer> {
  explicit Criteria(const EGLint* list) : ConfigCriteria(config_attributes, EGL_CONFIG_ID) {
    for_each_attribute(list, [&](EGLint name, EGLint value) {
      if (name == EGL_MATCH_NATIVE_PIXMAP) {
        if (value != EGL_NONE) pixmap = static_cast<uint32_t>(value);
        return;
      }
      if (!is_legal_value(get_attribute(name), value)) fail_value(name, value);
      want(name, value);
    });
  }

  // Lower is better: the most bits in the channels that were asked for, then the least of everything (3.4.1.2).
  auto rank(const Offer& config) const {
    return std::tuple(-wanted_total(config, {EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE}),
                      config.color.bits(), config.samples, config.depth_stencil.depth_bits,
                      config.depth_stencil.stencil_bits, config.id);
  }

  std::optional<uintptr_t> pixmap;  // One that the configs have to suit.
};

std::vector<const Config*> all_configs() {
  std::vector<const Config*> all;
  for (const Config& config : configs()) all.push_back(&config);
  return all;
}

EGLBoolean return_configs(const std::vector<const Config*>& found, EGLConfig* results, EGLint capacity, EGLint* count) {
  const auto total = static_cast<EGLint>(found.size());
  output(count, "num_config") = results ? std::clamp(capacity, 0, total) : total;
  for (EGLint i = 0; results && i < *count; ++i) results[i] = const_cast<Config*>(found[i]);
  return EGL_TRUE;
}

}  // namespace

const Config& get_config(EGLConfig handle) {
  for (const Config& config : configs()) {
    if (&config == handle) return config;
  }
  fail(EGL_BAD_CONFIG, "{} is not a config", handle);
}

EGLint surface_types(const Config& config, const WindowSystem* windows) {
  if (!windows || !windows->visual_of(config)) return EGL_PBUFFER_BIT;
  const EGLint pixmaps = windows->has_pixmaps() ? EGL_PIXMAP_BIT : 0;
  return EGL_PBUFFER_BIT | EGL_WINDOW_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT | pixmaps;
}

EGLBoolean get_configs(EGLDisplay display, EGLConfig* results, EGLint capacity, EGLint* count) {
  initialized_display(display);
  return return_configs(all_configs(), results, capacity, count);
}

EGLBoolean choose_config(EGLDisplay display, const EGLint* attributes, EGLConfig* results, EGLint capacity,
                         EGLint* count) {
  const std::shared_ptr<WindowSystem> windows = initialized_display(display).windows();
  const auto offer = [&](const Config* config) { return Offer(*config, windows.get()); };
  const Criteria criteria(attributes);
  std::vector<const Config*> found = all_configs();
  std::erase_if(found, [&](const Config* config) { return !criteria.accepts(offer(config)); });
  if (criteria.pixmap) {
    if (!windows || !windows->open(WindowSystem::DrawableKind::pixmap, *criteria.pixmap, configs().front())) {
      fail(EGL_BAD_NATIVE_PIXMAP, "{:#x} is not a pixmap of this display", *criteria.pixmap);
    }
    std::erase_if(found, [&](const Config* config) { return (offer(config).types & EGL_PIXMAP_BIT) == 0; });
  }
  std::ranges::sort(found, {}, [&](const Config* config) { return criteria.rank(offer(config)); });
  return return_configs(found, results, capacity, count);
}

EGLBoolean get_config_attrib(EGLDisplay display, EGLConfig handle, EGLint attribute, EGLint* value) {
  const std::shared_ptr<WindowSystem> windows = initialized_display(display).windows();
  const Offer config(get_config(handle), windows.get());
  output(value, "value") = get_attribute(attribute).get(config);
  return EGL_TRUE;
}

}  // namespace tessera::platform::egl
