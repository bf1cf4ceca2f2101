// Creating and binding contexts (GLX 1.4, 3.3.7, and GLX_ARB_create_context).
#include <variant>

#include "gl/window_system.h"
#include "platform/attribute_list.h"
#include "platform/context_request.h"
#include "platform/glx/commands.h"

namespace tessera::platform::glx {
namespace {

thread_local Display* display_in_use = nullptr;

void check_render_type(int type) {
  if (type == GLX_COLOR_INDEX_TYPE) fail(bad_match, "the config has no colour-index mode");
  if (type != GLX_RGBA_TYPE) fail(bad_value, "{:#x} is not a render type", type);
}

void parse_context_flags(int bits, gl::ContextConfig& flags) {
  constexpr int known =
      GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB | GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
  if (bits & ~known) fail(bad_value, "GLX_CONTEXT_FLAGS_ARB is {:#x}, which has an unknown bit", bits);
  flags.debug = (bits & GLX_CONTEXT_DEBUG_BIT_ARB) != 0;
  flags.robust_access = (bits & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB) != 0;
  flags.forward_compatible = (bits & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB) != 0;
}

void parse_profile(int mask, ContextRequest& request) {
  request.is_es = mask == GLX_CONTEXT_ES_PROFILE_BIT_EXT;
  request.profile = mask == GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB ? Profile::compatibility : Profile::core;
  if (!request.is_es && request.profile == Profile::core && mask != GLX_CONTEXT_CORE_PROFILE_BIT_ARB) {
    fail(bad_profile, "the profile mask {:#x} must name exactly one of the core, compatibility and ES profiles", mask);
  }
}

// The extension names no error of its own. This is the one that Mesa and NVIDIA give.
bool parse_reset_strategy(int value) {
  if (value != GLX_NO_RESET_NOTIFICATION_ARB && value != GLX_LOSE_CONTEXT_ON_RESET_ARB) {
    fail(bad_match, "{:#x} is not a reset notification strategy", value);
  }
  return value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
}

ContextRequest parse_context_attributes(const int* list, bool has_config, int& screen) {
  ContextRequest request;
  for_each_pair<None>(list, [&](int name, int value) {
    switch (name) {
      case GLX_CONTEXT_MAJOR_VERSION_ARB: request.major = value; break;
      case GLX_CONTEXT_MINOR_VERSION_ARB: request.minor = value; break;
      case GLX_CONTEXT_PROFILE_MASK_ARB: parse_profile(value, request); break;
      case GLX_CONTEXT_OPENGL_NO_ERROR_ARB: request.flags.no_error = value != 0; break;
      case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB:
        request.flags.lose_context_on_reset = parse_reset_strategy(value);
        break;
      case GLX_CONTEXT_FLAGS_ARB: parse_context_flags(value, request.flags); break;
      case GLX_RENDER_TYPE:
        if (!has_config) fail(bad_value, "a context with no config cannot be given GLX_RENDER_TYPE");
        check_render_type(value);
        break;
      case GLX_SCREEN: screen = value; break;
      case GLX_CONTEXT_RELEASE_BEHAVIOR_ARB:
        if (value != GLX_CONTEXT_RELEASE_BEHAVIOR_NONE_ARB && value != GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB) {
          fail(bad_value, "{:#x} is not a release behaviour", value);
        }
        request.flags.flush_on_release = value == GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB;
        break;
      default: fail(bad_value, "{:#x} is not an attribute of a context", name);
    }
  });
  return request;
}

// Every context is direct, which GLX allows whatever was asked for.
GLXContext create(Display* display, const FbConfig* config, int screen, GLXContext share_handle,
                  const ContextRequest& request) {
  const Ref<GlxContext> share = share_handle ? get_context(share_handle) : nullptr;
  if (share && share->screen != screen) fail(bad_match, "the context to share with is on another screen");
  const auto resolved = resolve_request(request, share ? &share->attributes() : nullptr);
  if (const auto* refusal = std::get_if<Refusal>(&resolved))
    fail(request.is_es && refusal->is_unknown_version ? bad_profile : bad_match, "{}", refusal->reason);
  return add_context(display, make_ref<GlxContext>(std::get<gl::ContextConfig>(resolved), config, screen, share.get()));
}

// Programs count on a buffer that only one of the two has doing no harm.
void check_compatible(const GlxContext& context, const GlxDrawable& drawable) {
  if (!context.config()) return;
  const auto differ = [](int a, int b) { return a != 0 && b != 0 && a != b; };
  const Config &ours = *context.config(), &theirs = drawable.config();
  if (context.screen != drawable.screen || differ(ours.color.red_bits, theirs.color.red_bits) ||
      differ(ours.depth_stencil.depth_bits, theirs.depth_stencil.depth_bits)) {
    fail(bad_match, "the context and the drawable were made with configs that do not go together");
  }
}

Ref<Surface> get_surface(Display* display, GLXDrawable id, const GlxContext& context) {
  if (id == None) return nullptr;
  const Ref<GlxDrawable> drawable =
      GlxDisplay::of(display).get_drawable(id, context.fb_config ? &*context.fb_config : nullptr);
  check_compatible(context, *drawable);
  return drawable;
}

}  // namespace

GLXContext create_context(Display* display, XVisualInfo* visual, GLXContext share, Bool) {
  const FbConfig* config = GlxDisplay::of(display).find_config(visual);
  if (!config) fail(bad_value, "OpenGL cannot draw into that visual");
  return create(display, config, config->screen, share, {});
}

GLXContext create_new_context(Display* display, GLXFBConfig handle, int render_type, GLXContext share, Bool) {
  const FbConfig& config = GlxDisplay::of(display).get_config(handle);
  check_render_type(render_type);
  return create(display, &config, config.screen, share, {});
}

GLXContext create_context_attribs(Display* display, GLXFBConfig handle, GLXContext share, Bool, const int* attributes) {
  const GlxDisplay& state = GlxDisplay::of(display);
  const FbConfig* config = handle ? &state.get_config(handle) : nullptr;
  int screen = config ? config->screen : -1;
  const ContextRequest request = parse_context_attributes(attributes, config != nullptr, screen);
  if (!state.screen(screen) || (config && screen != config->screen)) {
    fail(bad_value, "GLX_SCREEN must name the config's screen, or with no config any screen");
  }
  return create(display, config, screen, share, request);
}

void destroy_context(Display*, GLXContext context) { remove_context(context); }

void copy_context(Display*, GLXContext source_handle, GLXContext destination_handle, unsigned long mask) {
  const Ref<GlxContext> source = get_context(source_handle), destination = get_context(destination_handle);
  if (source->screen != destination->screen) fail(bad_match, "the contexts are on different screens");
  if (source->attributes().api != gl::Api::compatibility || destination->attributes().api != gl::Api::compatibility) {
    fail(bad_match, "only contexts of the compatibility profile have groups of attributes");
  }
  const BriefClaim source_claim(source->claim()), destination_claim(destination->claim());
  if (current_binding().context == destination.get() || !destination_claim.is_taken()) {
    fail(bad_access, "the destination is current");
  }
  // What is copied from another thread's context is undefined.
  if (source_claim.is_taken()) gl::copy_context_state(source->gl(), destination->gl(), static_cast<uint32_t>(mask));
}

Bool is_direct(Display*, GLXContext context) {
  get_context(context);
  return True;
}

int query_context(Display*, GLXContext handle, int attribute, int* value) {
  const Ref<GlxContext> context = get_context(handle);
  switch (attribute) {
    case GLX_FBCONFIG_ID: *value = context->fb_config ? context->fb_config->id : 0; break;
    case GLX_RENDER_TYPE: *value = context->fb_config ? GLX_RGBA_TYPE : static_cast<int>(GLX_DONT_CARE); break;
    case GLX_SCREEN: *value = context->screen; break;
    default: return GLX_BAD_ATTRIBUTE;
  }
  return Success;
}

Bool make_current(Display* display, GLXDrawable drawable, GLXContext context) {
  return make_context_current(display, drawable, drawable, context);
}

Bool make_context_current(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext handle) {
  if ((draw == None) != (read == None) || (!handle && draw != None)) {
    fail(bad_match, "give a context with both drawables or neither, or nothing at all");
  }
  Binding binding{.claims_surfaces = false};
  if (handle) {
    const Ref<GlxContext> context = get_context(handle);
    binding.context = context;
    binding.draw = get_surface(display, draw, *context);
    binding.read = get_surface(display, read, *context);
  }
  if (!platform::make_current(binding)) fail(bad_access, "the context is current on another thread");
  display_in_use = handle ? display : nullptr;
  sweep_contexts();
  return True;
}

Display* current_display() { return display_in_use; }

}  // namespace tessera::platform::glx
