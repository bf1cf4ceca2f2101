#include "gl/state/implementation_api.h"

#include "base/settings.h"
#include "gl/checks.h"
#include "gl/state/implementation_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

struct ExtensionList {
  uint16_t first;  // In `extension_offsets`.
  uint16_t count;
};

// `extension_lists`, by Api, which point through `extension_offsets` into `extension_name_pool`.
#include "gl/generated/extension_names.inc"

const ExtensionList& extensions_of(const Context& context) {
  return extension_lists[static_cast<size_t>(context.api())];
}

GLbitfield context_flags(const ContextConfig& config) {
  return (config.forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
         (config.debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
         (config.robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0) |
         (config.no_error ? GL_CONTEXT_FLAG_NO_ERROR_BIT : 0);
}

constexpr StateVariable implementation_variables[] = {
    {GL_MAJOR_VERSION, [](Context& context, GLuint, OutputValues out) { out.put(context.version() / 10); }},
    {GL_MINOR_VERSION, [](Context& context, GLuint, OutputValues out) { out.put(context.version() % 10); }},
    {GL_CONTEXT_FLAGS, [](Context& context, GLuint, OutputValues out) { out.put(context_flags(context.config())); }},
    {GL_CONTEXT_PROFILE_MASK,
     [](Context& context, GLuint, OutputValues out) {
       out.put(context.is_core_profile() ? GL_CONTEXT_CORE_PROFILE_BIT : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
     }},
    {GL_CONTEXT_RELEASE_BEHAVIOR,
     [](Context& context, GLuint, OutputValues out) {
       out.put(context.config().flush_on_release ? GL_CONTEXT_RELEASE_BEHAVIOR_FLUSH : GL_NONE);
     }},
    {GL_NUM_EXTENSIONS, [](Context& context, GLuint, OutputValues out) { out.put(extensions_of(context).count); }},
    constant_row<INT64_MAX>(GL_MAX_SERVER_WAIT_TIMEOUT),
    member_row<&ImplementationState::line_smooth_hint>(GL_LINE_SMOOTH_HINT),
    member_row<&ImplementationState::polygon_smooth_hint>(GL_POLYGON_SMOOTH_HINT),
    member_row<&ImplementationState::texture_compression_hint>(GL_TEXTURE_COMPRESSION_HINT),
    member_row<&ImplementationState::derivative_hint>(GL_FRAGMENT_SHADER_DERIVATIVE_HINT),
};

const char* renderer_name() {
  static const auto* const name =
      new std::string(fmt::format("Tessera " TESSERA_VERSION " ({}, {} thread{})", isa_name(settings().isa),
                                  settings().threads, settings().threads == 1 ? "" : "s"));
  return name->c_str();
}

const GLubyte* as_gl_string(const char* text) { return reinterpret_cast<const GLubyte*>(text); }

}  // namespace

std::span<const StateVariable> ImplementationState::variables() const { return implementation_variables; }

void hint(Context& context, GLenum target, GLenum mode) {
  if (!check_enum(context, "mode", mode, {GL_FASTEST, GL_NICEST, GL_DONT_CARE})) return;
  ImplementationState& state = context.state<ImplementationState>();
  switch (target) {
    case GL_LINE_SMOOTH_HINT: state.line_smooth_hint = mode; break;
    case GL_POLYGON_SMOOTH_HINT: state.polygon_smooth_hint = mode; break;
    case GL_TEXTURE_COMPRESSION_HINT: state.texture_compression_hint = mode; break;
    case GL_FRAGMENT_SHADER_DERIVATIVE_HINT: state.derivative_hint = mode; break;
    default: context.raise(GL_INVALID_ENUM, "target {} is not a hint", EnumName{target});
  }
}

const GLubyte* get_string(Context& context, GLenum name) {
  switch (name) {
    case GL_VENDOR: return as_gl_string("Tessera");
    case GL_RENDERER: return as_gl_string(renderer_name());
    case GL_VERSION:
      return as_gl_string(context.is_core_profile() ? "3.3 (Core Profile) Tessera " TESSERA_VERSION
                                                    : "3.3 (Compatibility Profile) Tessera " TESSERA_VERSION);
    case GL_SHADING_LANGUAGE_VERSION: return as_gl_string("3.30");
    case GL_EXTENSIONS:
      context.raise(GL_INVALID_ENUM, "the core profile lists GL_EXTENSIONS only through glGetStringi");
      break;
    default: context.raise(GL_INVALID_ENUM, "name {} is not a string of the context", EnumName{name});
  }
  return nullptr;
}

const GLubyte* get_stringi(Context& context, GLenum name, GLuint index) {
  const ExtensionList& list = extensions_of(context);
  if (!check_enum(context, "name", name, {GL_EXTENSIONS}) || !check_index(context, "index", index, list.count))
    return nullptr;
  return as_gl_string(extension_name_pool + extension_offsets[list.first + index]);
}

}  // namespace tessera::gl
