#include "shader/glsl/keywords.h"

#include <algorithm>
#include <array>

#include "shader/glsl/features.h"

namespace tessera::shader::glsl {
namespace {

using enum Extension;

struct WordGroup {
  TokenKind kind;
  Availability availability;
  Availability reserved;  // Where they are not available, they are ordinary names unless this holds.
  std::string_view words;
};

constexpr TokenKind keyword = TokenKind::keyword;
constexpr TokenKind type = TokenKind::type_keyword;
constexpr Availability everywhere;
constexpr Availability nowhere{never};
constexpr Availability in_es3 = since(never, 300);
constexpr Availability in_version3 = since(130, 300);
constexpr ExtensionSet with_layout =
    arb_explicit_attrib_location | arb_fragment_coord_conventions | arb_uniform_buffer_object | arb_conservative_depth |
    arb_shading_language_420pack | arb_separate_shader_objects | ext_separate_shader_objects | arb_compute_shader |
    arb_shader_image_load_store | arb_shader_atomic_counters | arb_shader_storage_buffer_object |
    arb_tessellation_shader | arb_post_depth_coverage | khr_blend_equation_advanced |
    ext_shader_framebuffer_fetch_non_coherent;
constexpr Availability texture_buffers = since(140, 320, ext_gpu_shader4 | oes_texture_buffer);
constexpr Availability memory_qualifiers =
    since(420, 310, arb_shader_image_load_store | arb_shader_storage_buffer_object);

constexpr WordGroup groups[] = {
    {keyword, everywhere, nowhere,
     "break const continue discard do else false for if in inout out return struct true uniform while"},
    {keyword, before(never, 300), everywhere, "attribute varying"},
    {keyword, since(120, 100), nowhere, "invariant"},
    {keyword, since(120, 300, ext_gpu_shader4), nowhere, "centroid"},
    {keyword, in_version3, everywhere, "switch default"},
    {keyword, since(130, 100), {120}, "lowp mediump highp precision"},
    {keyword, in_version3, nowhere, "case smooth"},
    {keyword, features::version3, es_only, "flat"},
    {keyword, {130, ext_gpu_shader4 | nv_shader_noperspective_interpolation}, in_es3, "noperspective"},
    {keyword, since(140, 300, with_layout), nowhere, "layout"},
    {keyword, features::shader5, nowhere, "precise"},
    {keyword, features::sample_interpolation, in_es3, "sample"},
    {keyword, features::tessellation, in_es3, "patch"},
    {keyword, features::subroutines, in_es3, "subroutine"},
    {keyword, features::storage_buffers, nowhere, "buffer"},
    {keyword, features::compute, nowhere, "shared"},
    {keyword, memory_qualifiers, in_es3, "coherent restrict readonly writeonly"},
    {keyword, memory_qualifiers, everywhere, "volatile"},
    {keyword, {never, ext_gpu_shader4}, everywhere, "unsigned"},

    {type, everywhere, nowhere,
     "void bool int float vec2 vec3 vec4 bvec2 bvec3 bvec4 ivec2 ivec3 ivec4 mat2 mat3 mat4 sampler2D samplerCube"},
    {type, since(120, 300), nowhere, "mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"},
    {type, in_version3, nowhere, "uint"},
    {type, features::version3, nowhere,
     "uvec2 uvec3 uvec4 samplerCubeShadow isampler2D isampler3D isamplerCube isampler2DArray usampler2D usampler3D "
     "usamplerCube usampler2DArray"},
    {type, features::doubles.availability, everywhere, "double dvec2 dvec3 dvec4"},
    {type, features::doubles.availability, nowhere,
     "dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4"},
    {type, features::wide_integers.availability, nowhere,
     "int64_t i64vec2 i64vec3 i64vec4 uint64_t u64vec2 u64vec3 u64vec4"},

    {type, desktop_only, everywhere, "sampler1D sampler1DShadow"},
    {type, since(110, 300, oes_texture_3d), everywhere, "sampler3D"},
    {type, since(110, 300, ext_shadow_samplers), everywhere, "sampler2DShadow"},
    {type, {130, ext_gpu_shader4}, in_es3, "isampler1D isampler1DArray usampler1D usampler1DArray"},
    {type, {130, ext_texture_array | ext_gpu_shader4}, in_es3, "sampler1DArray sampler1DArrayShadow"},
    {type, since(130, 300, ext_texture_array | ext_gpu_shader4), nowhere, "sampler2DArray sampler2DArrayShadow"},
    {type, {140, arb_texture_rectangle}, everywhere, "sampler2DRect sampler2DRectShadow"},
    {type, {140, ext_gpu_shader4}, in_es3, "isampler2DRect usampler2DRect"},
    {type, texture_buffers, in_version3, "samplerBuffer"},
    {type, texture_buffers, in_es3, "isamplerBuffer usamplerBuffer"},
    {type, since(150, 310, arb_texture_multisample), in_es3, "sampler2DMS isampler2DMS usampler2DMS"},
    {type, since(150, 320, arb_texture_multisample | oes_texture_storage_multisample_2d_array), in_es3,
     "sampler2DMSArray isampler2DMSArray usampler2DMSArray"},
    {type, since(400, 320, arb_texture_cube_map_array | oes_texture_cube_map_array), nowhere,
     "samplerCubeArray samplerCubeArrayShadow isamplerCubeArray usamplerCubeArray"},
    {type, {never, oes_egl_image_external | oes_egl_image_external_essl3}, nowhere, "samplerExternalOES"},

    {type, features::atomic_counters, in_es3, "atomic_uint"},
    {type, features::images, in_version3,
     "image2D iimage2D uimage2D image3D iimage3D uimage3D imageCube iimageCube uimageCube image2DArray iimage2DArray "
     "uimage2DArray"},
    {type, features::desktop_images, in_version3, "image1D iimage1D uimage1D image1DArray iimage1DArray uimage1DArray"},
    {type, since(420, 320, arb_shader_image_load_store | oes_texture_buffer), in_version3,
     "imageBuffer iimageBuffer uimageBuffer"},
    {type, since(420, 320, arb_shader_image_load_store | oes_texture_cube_map_array), nowhere,
     "imageCubeArray iimageCubeArray uimageCubeArray"},
    {type, features::desktop_images, since(never, 310),
     "image2DRect iimage2DRect uimage2DRect image2DMS iimage2DMS uimage2DMS image2DMSArray iimage2DMSArray "
     "uimage2DMSArray"},

    {keyword, nowhere, everywhere,
     "asm class union enum typedef template this goto inline noinline public static extern external interface long "
     "short half fixed input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using"},
    {keyword, nowhere, since(130, 100), "superp"},
    {keyword, nowhere, in_version3, "common partition active filter"},
    {keyword, nowhere, since(420, 300), "resource"},
    {keyword,
     nowhere,
     {.since = 130, .removed = 420},
     "image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow"},
    // Reserved, but also names of layouts, where the parser takes any word.
    {keyword, before(420, 300), nowhere, "packed"},
    {keyword, {.since = 130, .removed = 420}, nowhere, "row_major"},
};

constexpr uint32_t hash_of(std::string_view word) {
  uint32_t hash = 0;
  for (const char c : word) hash = hash * 31 + static_cast<unsigned char>(c);
  return hash;
}

// An open-addressed index of every word above, made by the compiler. It holds no pointers, so loading leaves it alone.
class WordIndex {
 public:
  consteval WordIndex() {
    for (size_t group = 0; group < std::size(groups); ++group) {
      const std::string_view words = groups[group].words;
      for (size_t start = 0, stop = 0; start < words.size(); start = stop + 1) {
        stop = std::min(words.find(' ', start), words.size());
        slots_[slot_of(words.substr(start, stop - start))] = {
            static_cast<uint16_t>(start), static_cast<uint8_t>(stop - start), static_cast<uint8_t>(group)};
      }
    }
  }

  const WordGroup* find(std::string_view word) const {
    const Slot& slot = slots_[slot_of(word)];
    return slot.length == 0 ? nullptr : &groups[slot.group];
  }

 private:
  struct Slot {
    uint16_t start = 0;
    uint8_t length = 0;
    uint8_t group = 0;
  };

  // The slot that holds the word, or the empty one where it belongs.
  constexpr size_t slot_of(std::string_view word) const {
    for (size_t i = hash_of(word) % slots_.size();; i = (i + 1) % slots_.size()) {
      const Slot& slot = slots_[i];
      if (slot.length == 0 || groups[slot.group].words.substr(slot.start, slot.length) == word) return i;
    }
  }

  std::array<Slot, 1021> slots_;
};
constexpr WordIndex word_index;

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

Dimension take_dimension(std::string_view& text) {
  if (take(text, "1D")) return Dimension::d1;
  if (take(text, "2DRect")) return Dimension::rectangle;
  if (take(text, "2DMS")) return Dimension::multisample;
  if (take(text, "2D")) return Dimension::d2;
  if (take(text, "3D")) return Dimension::d3;
  if (take(text, "Cube")) return Dimension::cube;
  return take(text, "Buffer") ? Dimension::buffer : Dimension::external;
}

Scalar take_scalar(std::string_view& text) {
  if (take(text, "i64")) return Scalar::int64;
  if (take(text, "u64")) return Scalar::uint64;
  if (!text.starts_with("image") && take(text, "i")) return Scalar::int32;
  if (take(text, "u")) return Scalar::uint32;
  if (take(text, "d")) return Scalar::float64;
  return take(text, "b") ? Scalar::boolean : Scalar::float32;
}

constexpr std::pair<std::string_view, BasicType> simple_types[] = {
    {"float", float_type},   {"int", int_type},         {"uint", uint_type},
    {"bool", bool_type},     {"void", void_type},       {"double", double_type},
    {"int64_t", int64_type}, {"uint64_t", uint64_type}, {"atomic_uint", atomic_counter_type}};

void mark_keyword(Token& token, const Language& language) {
  if (token.is(TokenKind::stray)) fail(token.location, "GLSL allows {} only in comments", describe(token));
  if (!token.is(TokenKind::word)) return;
  if (language.is_es && token.text.size() > max_es_name_length) {
    fail(token.location, "this name is longer than GLSL ES's limit of {} characters", max_es_name_length);
  }
  const WordGroup* group = word_index.find(token.text);
  if (!group) return;
  if (language.has(group->availability)) {
    token.kind = group->kind;
  } else if (language.has(group->reserved)) {
    refuse_keyword_of_other_dialects(token, language);
    fail(token.location, "'{}' is a reserved word", token.text);
  }
}

}  // namespace

void mark_keywords(std::vector<Token>& tokens, const Language& language) {
  for (Token& token : tokens) mark_keyword(token, language);
  if (!language.has(ext_gpu_shader4)) return;
  // This extension spells uint as two words.
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (!tokens[i].is_keyword("unsigned")) continue;
    if (tokens[i + 1].text != "int") fail(tokens[i].location, "'unsigned' must be followed by 'int'");
    tokens[i + 1].text = "uint";
  }
  std::erase_if(tokens, [](const Token& token) { return token.is_keyword("unsigned"); });
}

BasicType keyword_type(std::string_view keyword) {
  for (const auto& [name, simple_type] : simple_types) {
    if (keyword == name) return simple_type;
  }
  const Scalar scalar = take_scalar(keyword);
  if (take(keyword, "vec")) return vector_type(scalar, keyword.front() - '0');
  if (take(keyword, "mat")) return matrix_type(scalar, keyword.front() - '0', keyword.back() - '0');
  const bool is_image = !take(keyword, "sampler") && take(keyword, "image");
  const Dimension dimension = take_dimension(keyword);
  const bool is_layered = keyword.starts_with("Array");
  return is_image ? image_type(scalar, dimension, is_layered)
                  : sampler_type(scalar, dimension, is_layered, keyword.ends_with("Shadow"));
}

void refuse_keyword_of_other_dialects(const Token& word, const Language& language) {
  const WordGroup* group = word_index.find(word.text);
  if (!group || (group->availability.since == never && group->availability.extensions.is_empty())) return;
  fail(word.location, "'{}' needs {}", word.text, describe(group->availability, language));
}

}  // namespace tessera::shader::glsl
