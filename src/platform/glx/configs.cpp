// Visuals and FBConfigs (GLX 1.4, 3.3.3 and 3.4).
#include <algorithm>
#include <cstdlib>
#include <new>
#include <tuple>
#include <utility>
#include <vector>

#include "base/shared_library.h"
#include "platform/attribute_list.h"
#include "platform/config_criteria.h"
#include "platform/glx/commands.h"

namespace tessera::platform::glx {
namespace {

struct XlibVisuals : SharedLibrary {
  XlibVisuals() : SharedLibrary("libX11.so.6") {}
  TESSERA_IMPORT(XGetVisualInfo);
};

const ColorLayout& color(const FbConfig& config) { return config.buffers->color; }

// The accumulation buffer takes no memory until it is used.
int accum_bits(const FbConfig& config) { return config.buffers->samples == 0 ? 16 : 0; }

// Tables 3.1 and 3.4.
constexpr ConfigAttribute<FbConfig> config_attributes[] = {
    {GLX_FBCONFIG_ID, Match::exact, dont_care, [](const FbConfig& c) { return c.id; }},
    {GLX_BUFFER_SIZE, Match::at_least, 0, [](const FbConfig& c) { return color(c).bits(); }},
    {GLX_RED_SIZE, Match::at_least, 0, [](const FbConfig& c) -> int { return color(c).red_bits; }},
    {GLX_GREEN_SIZE, Match::at_least, 0, [](const FbConfig& c) -> int { return color(c).green_bits; }},
    {GLX_BLUE_SIZE, Match::at_least, 0, [](const FbConfig& c) -> int { return color(c).blue_bits; }},
    {GLX_ALPHA_SIZE, Match::at_least, 0, [](const FbConfig& c) -> int { return color(c).alpha_bits; }},
    {GLX_DEPTH_SIZE, Match::at_least, 0, [](const FbConfig& c) -> int { return c.buffers->depth_stencil.depth_bits; }},
    {GLX_STENCIL_SIZE, Match::at_least, 0,
     [](const FbConfig& c) -> int { return c.buffers->depth_stencil.stencil_bits; }},
    {GLX_ACCUM_RED_SIZE, Match::at_least, 0, accum_bits},
    {GLX_ACCUM_GREEN_SIZE, Match::at_least, 0, accum_bits},
    {GLX_ACCUM_BLUE_SIZE, Match::at_least, 0, accum_bits},
    {GLX_ACCUM_ALPHA_SIZE, Match::at_least, 0, accum_bits},
    {GLX_SAMPLE_BUFFERS, Match::at_least, 0, [](const FbConfig& c) -> int { return c.buffers->samples > 0; }},
    {GLX_SAMPLES, Match::at_least, 0, [](const FbConfig& c) { return c.buffers->samples; }},
    {GLX_DOUBLEBUFFER, Match::exact, dont_care, [](const FbConfig& c) -> int { return c.is_double_buffered; }},
    {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, Match::exact, dont_care, [](const FbConfig& c) -> int { return c.is_srgb; }},
    {GLX_X_VISUAL_TYPE, Match::exact, dont_care,
     [](const FbConfig& c) { return c.visual_class == TrueColor ? GLX_TRUE_COLOR : GLX_DIRECT_COLOR; }},
    {GLX_VISUAL_ID, Match::ignored, 0, [](const FbConfig& c) { return static_cast<int>(c.visual); }},
    {GLX_SCREEN, Match::ignored, 0, [](const FbConfig& c) { return c.screen; }},
    {GLX_MAX_PBUFFER_WIDTH, Match::ignored, 0, [](const FbConfig&) { return max_surface_size; }},
    {GLX_MAX_PBUFFER_HEIGHT, Match::ignored, 0, [](const FbConfig&) { return max_surface_size; }},
    {GLX_MAX_PBUFFER_PIXELS, Match::ignored, 0, [](const FbConfig&) { return max_surface_size * max_surface_size; }},
    {GLX_USE_GL, Match::ignored, 0, always<True>},
    {GLX_RGBA, Match::ignored, 0, always<True>},
    {GLX_LEVEL, Match::exact, 0, always<0>},
    {GLX_STEREO, Match::exact, False, always<False>},
    {GLX_AUX_BUFFERS, Match::at_least, 0, always<0>},
    {GLX_RENDER_TYPE, Match::mask, GLX_RGBA_BIT, always<GLX_RGBA_BIT>},
    {GLX_DRAWABLE_TYPE, Match::mask, GLX_WINDOW_BIT, always<GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT>},
    {GLX_X_RENDERABLE, Match::exact, dont_care, always<True>},
    {GLX_CONFIG_CAVEAT, Match::exact, dont_care, always<GLX_NONE>},
    {GLX_TRANSPARENT_TYPE, Match::exact, GLX_NONE, always<GLX_NONE>},
    {GLX_TRANSPARENT_INDEX_VALUE, Match::ignored, 0, always<0>},
    {GLX_TRANSPARENT_RED_VALUE, Match::ignored, 0, always<0>},
    {GLX_TRANSPARENT_GREEN_VALUE, Match::ignored, 0, always<0>},
    {GLX_TRANSPARENT_BLUE_VALUE, Match::ignored, 0, always<0>},
    {GLX_TRANSPARENT_ALPHA_VALUE, Match::ignored, 0, always<0>},
};

using Criteria = ConfigCriteria<FbConfig>;

// Lower is better. After the specification's order come the configs that programs are least surprised by.
auto rank(const FbConfig& config, const Criteria& criteria) {
  const DepthStencilLayout& depth_stencil = config.buffers->depth_stencil;
  const auto depth_order = std::pair(depth_stencil.depth_bits > 0, -depth_stencil.depth_bits);  // None, then deepest.
  return std::tuple(-criteria.wanted_total(config, {GLX_RED_SIZE, GLX_GREEN_SIZE, GLX_BLUE_SIZE, GLX_ALPHA_SIZE}),
                    color(config).bits(), config.is_double_buffered, config.buffers->samples, depth_order,
                    depth_stencil.stencil_bits, config.visual_class != TrueColor, config.is_translucent, config.is_srgb,
                    config.id);
}

std::vector<const FbConfig*> best_first(const ScreenConfigs& screen, const Criteria& criteria) {
  std::vector<const FbConfig*> found;
  for (const FbConfig& config : screen.all()) {
    if (criteria.accepts(config)) found.push_back(&config);
  }
  std::ranges::sort(found, {}, [&](const FbConfig* config) { return rank(*config, criteria); });
  return found;
}

// The program frees the list with XFree.
GLXFBConfig* return_configs(const std::vector<const FbConfig*>& found, int* count) {
  if (count) *count = static_cast<int>(found.size());
  if (found.empty()) return nullptr;
  auto* handles = static_cast<GLXFBConfig*>(std::calloc(found.size(), sizeof(GLXFBConfig)));
  if (!handles) throw std::bad_alloc();
  std::ranges::transform(found, handles, [](const FbConfig* config) {
    return reinterpret_cast<GLXFBConfig>(const_cast<FbConfig*>(config));
  });
  return handles;
}

XVisualInfo* visual_info(Display* display, const FbConfig& config) {
  XVisualInfo wanted{.visualid = config.visual, .screen = config.screen};
  int count = 0;
  return library<XlibVisuals>().XGetVisualInfo(display, VisualIDMask | VisualScreenMask, &wanted, &count);
}

int read_attribute(const FbConfig& config, int name, int* value) {
  const auto* attribute = find_attribute(config_attributes, name);
  if (!attribute) return GLX_BAD_ATTRIBUTE;
  *value = attribute->get(config);
  return Success;
}

}  // namespace

GLXFBConfig* get_fb_configs(Display* display, int screen, int* count) {
  std::vector<const FbConfig*> found;
  if (const ScreenConfigs* configs = GlxDisplay::of(display).screen(screen)) {
    for (const FbConfig& config : configs->all()) found.push_back(&config);
  }
  return return_configs(found, count);
}

GLXFBConfig* choose_fb_config(Display* display, int screen, const int* attributes, int* count) {
  Criteria criteria(config_attributes, GLX_FBCONFIG_ID);
  bool is_understood = true;
  for_each_pair<None>(attributes, [&](int name, int value) {
    is_understood &= find_attribute(config_attributes, name) != nullptr;
    if (is_understood) criteria.want(name, value);
  });
  const ScreenConfigs* configs = GlxDisplay::of(display).screen(screen);
  return return_configs(configs && is_understood ? best_first(*configs, criteria) : std::vector<const FbConfig*>(),
                        count);
}

int get_fb_config_attrib(Display* display, GLXFBConfig handle, int attribute, int* value) {
  const FbConfig* config = GlxDisplay::of(display).find_config(handle);
  return config ? read_attribute(*config, attribute, value) : GLX_BAD_VISUAL;
}

XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig handle) {
  const FbConfig* config = GlxDisplay::of(display).find_config(handle);
  return config ? visual_info(display, *config) : nullptr;
}

// In this list, a Boolean attribute has no value: it is true if it is there.
XVisualInfo* choose_visual(Display* display, int screen, int* attributes) {
  Criteria criteria(config_attributes, GLX_FBCONFIG_ID);
  criteria.want(GLX_DOUBLEBUFFER, False);
  while (attributes && *attributes != None) {
    const int name = *attributes++;
    if (!find_attribute(config_attributes, name)) return nullptr;
    const bool is_boolean = name == GLX_USE_GL || name == GLX_RGBA || name == GLX_DOUBLEBUFFER || name == GLX_STEREO;
    criteria.want(name, is_boolean ? True : *attributes++);
  }
  const ScreenConfigs* configs = GlxDisplay::of(display).screen(screen);
  if (!configs || criteria.wanted(GLX_RGBA) != True) return nullptr;  // There is no colour-index mode.
  for (const FbConfig* config : best_first(*configs, criteria)) {
    if (configs->of_visual(config->visual) == config) return visual_info(display, *config);
  }
  return nullptr;
}

int get_config(Display* display, XVisualInfo* visual, int attribute, int* value) {
  if (const FbConfig* config = GlxDisplay::of(display).find_config(visual)) {
    FbConfig of_this_visual = *config;
    of_this_visual.visual = visual->visualid;
    return read_attribute(of_this_visual, attribute, value);
  }
  if (attribute != GLX_USE_GL) return GLX_BAD_VISUAL;
  *value = False;
  return Success;
}

}  // namespace tessera::platform::glx
