#include "gl/state/implementation_api.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "base/settings.h"
#include "gl/checks.h"
#include "gl/legacy/assembly/assembly_state.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/state/implementation_state.h"
#include "gl/state_rows.h"
#include "gl/window_system.h"
#include "shader/spirv/compiler.h"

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

struct ApiStrings {
  const char* version;
  const char* language_version;
  const char* extensions;  // The core profile has no such string.
};

ApiStrings strings_of(const ContextConfig& config) {
  if (config.reports_version_3_1) return {"3.1 Tessera " TESSERA_VERSION, "4.60", compatibility_extension_string};
  switch (config.api) {
    case Api::core: return {"4.6 (Core Profile) Tessera " TESSERA_VERSION, "4.60", nullptr};
    case Api::compatibility:
      return {"4.6 (Compatibility Profile) Tessera " TESSERA_VERSION, "4.60", compatibility_extension_string};
    case Api::es: return {"OpenGL ES 3.2 Tessera " TESSERA_VERSION, "OpenGL ES GLSL ES 3.20", es_extension_string};
    default: return {"OpenGL ES-CM 1.1 Tessera " TESSERA_VERSION, nullptr, es1_extension_string};
  }
}

// What a #version line may say. The empty one stands for GLSL 1.10 with no such line (GL 4.6 core, 22.2).
constexpr char language_versions[][18] = {
    "460",
    "450",
    "440",
    "430",
    "420",
    "410",
    "400",
    "330",
    "150",
    "140",
    "130",
    "120",
    "110",
    "",
    "320 es",
    "310 es",
    "300 es",
    "100",
    "460 core",
    "450 core",
    "440 core",
    "430 core",
    "420 core",
    "410 core",
    "400 core",
    "330 core",
    "150 core",
    "460 compatibility",
    "450 compatibility",
    "440 compatibility",
    "430 compatibility",
    "420 compatibility",
    "410 compatibility",
    "400 compatibility",
    "330 compatibility",
    "150 compatibility",
};

size_t language_version_count(const Context& context) {
  if (context.is_compatibility_profile()) return std::size(language_versions);
  return std::ranges::count_if(language_versions,
                               [](std::string_view version) { return !version.ends_with("compatibility"); });
}

struct Hint {
  GLenum name;
  ApiSet apis = every_api;
};

constexpr Hint hint_targets[] = {
    {GL_LINE_SMOOTH_HINT},
    {GL_POLYGON_SMOOTH_HINT},
    {GL_TEXTURE_COMPRESSION_HINT},
    {GL_FRAGMENT_SHADER_DERIVATIVE_HINT},
    {GL_PERSPECTIVE_CORRECTION_HINT, outside_core},
    {GL_POINT_SMOOTH_HINT, outside_core},
    {GL_FOG_HINT, outside_core},
    {GL_GENERATE_MIPMAP_HINT, outside_core},
};
static_assert(std::size(hint_targets) == std::tuple_size_v<decltype(ImplementationState::hints)>);

template <size_t index>
constexpr StateVariable hint_row() {
  return {.name = hint_targets[index].name,
          .read = [](Context& context, GLuint,
                     OutputValues out) { out.put(context.state<ImplementationState>().hints[index]); },
          .apis = hint_targets[index].apis};
}

// Textures and buffers live in the machine's own memory.
int64_t kilobytes(int pages_name) { return int64_t{sysconf(pages_name)} * sysconf(_SC_PAGESIZE) / 1024; }
void put_total_memory(Context&, GLuint, OutputValues out) { out.put(total_memory_bytes() / 1024); }
void put_free_memory(Context&, GLuint, OutputValues out) { out.put(kilobytes(_SC_AVPHYS_PAGES)); }
// In all and in the largest block, and then the same of auxiliary memory.
void put_free_pool(Context&, GLuint, OutputValues out) {
  out.put(kilobytes(_SC_AVPHYS_PAGES), kilobytes(_SC_AVPHYS_PAGES), 0, 0);
}

constexpr StateVariable implementation_variables[] = {
    {GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX, put_total_memory},
    {GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX, put_total_memory},
    {GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, put_free_memory},
    constant_row<0>(GL_GPU_MEMORY_INFO_EVICTION_COUNT_NVX),
    constant_row<0>(GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX),
    {GL_VBO_FREE_MEMORY_ATI, put_free_pool},
    {GL_TEXTURE_FREE_MEMORY_ATI, put_free_pool},
    {GL_RENDERBUFFER_FREE_MEMORY_ATI, put_free_pool},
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
    {GL_NUM_SPIR_V_EXTENSIONS,
     [](Context&, GLuint, OutputValues out) { out.put(shader::spirv::extension_names().size()); }},
    {GL_NUM_SHADING_LANGUAGE_VERSIONS,
     [](Context& context, GLuint, OutputValues out) { out.put(language_version_count(context)); }},
    {GL_RESET_NOTIFICATION_STRATEGY,
     [](Context& context, GLuint, OutputValues out) {
       out.put(context.config().lose_context_on_reset ? GL_LOSE_CONTEXT_ON_RESET : GL_NO_RESET_NOTIFICATION);
     }},
    {GL_CONTEXT_ROBUST_ACCESS,
     [](Context& context, GLuint, OutputValues out) { out.put(context.config().robust_access); }},
    constant_row<INT64_MAX>(GL_MAX_SERVER_WAIT_TIMEOUT),
    hint_row<0>(),
    hint_row<1>(),
    hint_row<2>(),
    hint_row<3>(),
    hint_row<4>(),
    hint_row<5>(),
    hint_row<6>(),
    hint_row<7>(),
};

const GLubyte* as_gl_string(const char* text) { return reinterpret_cast<const GLubyte*>(text); }

}  // namespace

std::span<const StateVariable> ImplementationState::variables() const { return implementation_variables; }

void ImplementationState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_HINT_BIT)) saved.keep(Dirty::none, hints);
}

void hint(Context& context, GLenum target, GLenum mode) {
  if (!check_enum(context, "mode", mode, {GL_FASTEST, GL_NICEST, GL_DONT_CARE})) return;
  const Hint* found = std::ranges::find(hint_targets, target, &Hint::name);
  if (found == std::end(hint_targets) || !context.is_in(found->apis) || !context.admits(target)) {
    return context.raise(GL_INVALID_ENUM, "target {} is not a hint", EnumName{target});
  }
  context.state<ImplementationState>().hints[found - hint_targets] = mode;
}

const char* renderer_name() {
  static const auto name = [] {
    std::array<char, 64> text{};
    fmt::format_to_n(text.data(), text.size() - 1, "Tessera " TESSERA_VERSION " ({}, {} thread{})",
                     isa_name(settings().isa), settings().threads, settings().threads == 1 ? "" : "s");
    return text;
  }();
  return name.data();
}

uint64_t total_memory_bytes() { return kilobytes(_SC_PHYS_PAGES) * 1024; }

const GLubyte* get_string(Context& context, GLenum name) {
  if (name == GL_PROGRAM_ERROR_STRING_ARB && context.is_compatibility_profile()) {
    return as_gl_string(context.state<AssemblyState>().error.c_str());
  }
  const ApiStrings strings = strings_of(context.config());
  switch (context.admits(name) ? name : GL_NONE) {
    case GL_VENDOR: return as_gl_string("Tessera");
    case GL_RENDERER: return as_gl_string(renderer_name());
    case GL_VERSION: return as_gl_string(strings.version);
    case GL_SHADING_LANGUAGE_VERSION: return as_gl_string(strings.language_version);
    case GL_EXTENSIONS:
      if (strings.extensions) return as_gl_string(strings.extensions);
      context.raise(GL_INVALID_ENUM, "the core profile lists GL_EXTENSIONS only through glGetStringi");
      break;
    default: context.raise(GL_INVALID_ENUM, "name {} is not a string of the context", EnumName{name});
  }
  return nullptr;
}

const GLubyte* get_stringi(Context& context, GLenum name, GLuint index) {
  if (name == GL_SHADING_LANGUAGE_VERSION && !context.is_es()) {
    if (!check_index(context, "index", index, language_version_count(context))) return nullptr;
    return as_gl_string(language_versions[index]);
  }
  if (!check_enum(context, "name", name, {GL_EXTENSIONS, GL_SPIR_V_EXTENSIONS})) return nullptr;
  if (name == GL_SPIR_V_EXTENSIONS) {
    const std::span<const char* const> names = shader::spirv::extension_names();
    return check_index(context, "index", index, names.size()) ? as_gl_string(names[index]) : nullptr;
  }
  const ExtensionList& list = extensions_of(context);
  if (!check_index(context, "index", index, list.count)) return nullptr;
  return as_gl_string(extension_name_pool + extension_offsets[list.first + index]);
}

void query_imaging(Context& context, GLenum target) {
  context.raise(GL_INVALID_OPERATION, "target {} belongs to GL_ARB_imaging, which Tessera does not have",
                EnumName{target});
}

}  // namespace tessera::gl
