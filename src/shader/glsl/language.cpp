#include "shader/glsl/language.h"

namespace tessera::shader::glsl {
namespace {

constexpr ExtensionInfo extensions[] = {
    {Extension::arb_arrays_of_arrays, "GL_ARB_arrays_of_arrays"},
    {Extension::arb_compatibility, "GL_ARB_compatibility"},
    {Extension::arb_conservative_depth, "GL_ARB_conservative_depth"},
    {.extension = Extension::arb_draw_buffers, .name = "GL_ARB_draw_buffers", .on_by_default = true},
    {Extension::arb_draw_instanced, "GL_ARB_draw_instanced"},
    {Extension::arb_explicit_attrib_location, "GL_ARB_explicit_attrib_location"},
    {Extension::arb_fragment_coord_conventions, "GL_ARB_fragment_coord_conventions"},
    {Extension::arb_shader_bit_encoding, "GL_ARB_shader_bit_encoding"},
    {Extension::arb_shader_texture_lod, "GL_ARB_shader_texture_lod"},
    {Extension::arb_shading_language_420pack, "GL_ARB_shading_language_420pack"},
    {Extension::arb_texture_multisample, "GL_ARB_texture_multisample"},
    {.extension = Extension::arb_texture_rectangle, .name = "GL_ARB_texture_rectangle", .on_by_default = true},
    {Extension::arb_uniform_buffer_object, "GL_ARB_uniform_buffer_object"},
    {Extension::ext_texture_array, "GL_EXT_texture_array"},
};
static_assert(std::size(extensions) == static_cast<size_t>(Extension::count));

constexpr uint16_t versions[] = {110, 120, 130, 140, 150, 330};

}  // namespace

std::span<const ExtensionInfo> known_extensions() { return extensions; }
std::span<const uint16_t> known_versions() { return versions; }

}  // namespace tessera::shader::glsl
