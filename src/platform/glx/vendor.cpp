// The libglvnd vendor interface: the entry points of GLX, and the stubs that dispatch extension functions.
#include <new>
#include <string_view>

#include "base/float_environment.h"
#include "base/problems.h"
#include "gl/window_system.h"
#include "platform/glx/commands.h"
#include "platform/glx/exports.h"
#include "platform/glx/loader_functions.h"
#include "platform/vendor_function.h"
#include "platform/x11/xlib.h"

namespace tessera::platform::glx {
namespace {

const __GLXapiExports* loader = nullptr;

constexpr const char* extensions =
    "GLX_ARB_context_flush_control GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_framebuffer_sRGB "
    "GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age GLX_EXT_framebuffer_sRGB "
    "GLX_EXT_no_config_context GLX_EXT_swap_control GLX_EXT_visual_info GLX_EXT_visual_rating GLX_MESA_swap_control "
    "GLX_SGI_swap_control GLX_ARB_create_context_no_error GLX_ARB_create_context_robustness "
    "GLX_EXT_create_context_es_profile GLX_EXT_create_context_es2_profile GLX_MESA_copy_sub_buffer "
    "GLX_MESA_query_renderer";

// No request of GLX goes to the server, so its strings are ours too.
const char* get_client_string(Display*, int name) {
  switch (name) {
    case GLX_VENDOR: return "Tessera";
    case GLX_VERSION: return "1.4";
    case GLX_EXTENSIONS: return extensions;
    default: return nullptr;
  }
}
const char* query_server_string(Display* display, int, int name) { return get_client_string(display, name); }
const char* query_extensions_string(Display*, int) { return extensions; }

// The display that gets a command's errors, and the vendor that gets an extension function.
Display* display_of(Display* display, auto...) { return display; }
Display* display_of(auto...) { return current_display(); }
__GLXvendorInfo* vendor_of(Display* display, GLXDrawable drawable, auto...) {
  return loader->vendorFromDrawable(display, drawable);
}
__GLXvendorInfo* vendor_of(Display* display, int screen, auto...) { return loader->getDynDispatch(display, screen); }
__GLXvendorInfo* vendor_of(auto...) { return loader->getCurrentDynDispatch(); }

void report(Display* display, const char* command, uint16_t opcode, ErrorCode code, std::string_view message) {
  if (reports_problems()) report_problem(command, fmt::format("{}: {}", command, message));
  if (display) x11::raise_error(display, {"GLX", opcode, code.value, code.is_glx_error});
}

template <EntryName name, uint16_t opcode, auto command>
struct EntryPoint;

template <EntryName name, uint16_t opcode, class Result, class... Arguments, Result (*command)(Arguments...)>
struct EntryPoint<name, opcode, command> {
  static Result call(Arguments... arguments) {
    const WindowSystemCall running(name.text);
    try {
      const DefaultFloatEnvironment environment;
      return command(arguments...);
    } catch (const Error& error) {
      report(display_of(arguments...), name.text, opcode, error.code, error.message);
    } catch (const std::bad_alloc&) {
      report(display_of(arguments...), name.text, opcode, bad_alloc, "out of memory");
    }
    return Result();
  }

  // libglvnd hands out the first vendor's stub for every vendor's screens, so it has to dispatch in earnest.
  static Result stub(Arguments... arguments) {
    __GLXvendorInfo* vendor = vendor_of(arguments...);
    const __GLXextFuncPtr function = vendor ? loader->fetchDispatchEntry(vendor, dispatch_index) : nullptr;
    return (function ? reinterpret_cast<Result (*)(Arguments...)>(function) : call)(arguments...);
  }

  static inline int dispatch_index = -1;
};

// `opcode` is the request that an error names.
template <EntryName name, uint16_t opcode, auto command>
VendorFunction core() {
  return {name.text, reinterpret_cast<void*>(&EntryPoint<name, opcode, command>::call)};
}

template <EntryName name, auto command>
VendorFunction extension() {
  using Entry = EntryPoint<name, X_GLXVendorPrivate, command>;
  return {name.text, reinterpret_cast<void*>(&Entry::call), reinterpret_cast<void*>(&Entry::stub),
          &Entry::dispatch_index};
}

VendorFunction find_function(const GLubyte* name) {
  static const VendorFunction table[] = {
      core<"glXChooseFBConfig", X_GLXGetFBConfigs, choose_fb_config>(),
      core<"glXChooseVisual", X_GLXGetVisualConfigs, choose_visual>(),
      core<"glXCopyContext", X_GLXCopyContext, copy_context>(),
      core<"glXCreateContext", X_GLXCreateContext, create_context>(),
      core<"glXCreateContextAttribsARB", X_GLXCreateContextAttribsARB, create_context_attribs>(),
      core<"glXCreateGLXPixmap", X_GLXCreateGLXPixmap, create_glx_pixmap>(),
      core<"glXCreateNewContext", X_GLXCreateNewContext, create_new_context>(),
      core<"glXCreatePbuffer", X_GLXCreatePbuffer, create_pbuffer>(),
      core<"glXCreatePixmap", X_GLXCreatePixmap, create_pixmap>(),
      core<"glXCreateWindow", X_GLXCreateWindow, create_window>(),
      core<"glXDestroyContext", X_GLXDestroyContext, destroy_context>(),
      core<"glXDestroyGLXPixmap", X_GLXDestroyGLXPixmap, destroy_pixmap>(),
      core<"glXDestroyPbuffer", X_GLXDestroyPbuffer, destroy_pbuffer>(),
      core<"glXDestroyPixmap", X_GLXDestroyPixmap, destroy_pixmap>(),
      core<"glXDestroyWindow", X_GLXDestroyWindow, destroy_window>(),
      core<"glXGetClientString", X_GLXQueryServerString, get_client_string>(),
      core<"glXGetConfig", X_GLXGetVisualConfigs, get_config>(),
      core<"glXGetFBConfigAttrib", X_GLXGetFBConfigs, get_fb_config_attrib>(),
      core<"glXGetFBConfigs", X_GLXGetFBConfigs, get_fb_configs>(),
      core<"glXGetSelectedEvent", X_GLXGetDrawableAttributes, get_selected_event>(),
      core<"glXGetVisualFromFBConfig", X_GLXGetFBConfigs, get_visual_from_fb_config>(),
      core<"glXIsDirect", X_GLXIsDirect, is_direct>(),
      core<"glXMakeContextCurrent", X_GLXMakeContextCurrent, make_context_current>(),
      core<"glXMakeCurrent", X_GLXMakeCurrent, make_current>(),
      core<"glXQueryContext", X_GLXQueryContext, query_context>(),
      core<"glXQueryDrawable", X_GLXGetDrawableAttributes, query_drawable>(),
      core<"glXQueryExtensionsString", X_GLXQueryExtensionsString, query_extensions_string>(),
      core<"glXQueryServerString", X_GLXQueryServerString, query_server_string>(),
      core<"glXSelectEvent", X_GLXChangeDrawableAttributes, select_event>(),
      core<"glXSwapBuffers", X_GLXSwapBuffers, swap_buffers>(),
      core<"glXUseXFont", X_GLXUseXFont, use_x_font>(),
      core<"glXWaitGL", X_GLXWaitGL, finish_current_context>(),
      core<"glXWaitX", X_GLXWaitX, load_current_surface>(),
      extension<"glXCopySubBufferMESA", copy_sub_buffer>(),
      extension<"glXGetSwapIntervalMESA", get_swap_interval_mesa>(),
      extension<"glXQueryCurrentRendererIntegerMESA", query_current_renderer_integer>(),
      extension<"glXQueryCurrentRendererStringMESA", query_current_renderer_string>(),
      extension<"glXQueryRendererIntegerMESA", query_renderer_integer>(),
      extension<"glXQueryRendererStringMESA", query_renderer_string>(),
      extension<"glXSwapIntervalEXT", swap_interval_ext>(),
      extension<"glXSwapIntervalMESA", swap_interval_mesa>(),
      extension<"glXSwapIntervalSGI", swap_interval_sgi>(),
  };
  return find_vendor_function(table, reinterpret_cast<const char*>(name));
}

void* get_proc_address(const GLubyte* name) {
  const auto* text = reinterpret_cast<const char*>(name);
  if (!std::string_view(text).starts_with("glX")) return gl::get_proc_address(text);
  void* own = find_function(name).address;
  return own ? own : find_loader_function(text);
}

}  // namespace
}  // namespace tessera::platform::glx

Bool tessera_glx_main(uint32_t version, const __GLXapiExports* exports, __GLXvendorInfo*, __GLXapiImports* imports) {
  using namespace tessera::platform::glx;
  if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION) return False;
  loader = exports;
  imports->isScreenSupported = [](Display*, int) { return True; };
  imports->getProcAddress = get_proc_address;
  imports->getDispatchAddress = [](const GLubyte* name) { return find_function(name).stub; };
  imports->setDispatchIndex = [](const GLubyte* name, int index) {
    if (int* slot = find_function(name).dispatch_index) *slot = index;
  };
  return True;
}
