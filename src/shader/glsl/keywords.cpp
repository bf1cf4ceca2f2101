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
  uint16_t reserved_since;  // Where they are not available, they are ordinary names only before this version.
  std::string_view words;
};

constexpr TokenKind keyword = TokenKind::keyword;
constexpr TokenKind type = TokenKind::type_keyword;
constexpr Availability nowhere{never};
constexpr ExtensionSet with_layout = arb_explicit_attrib_location | arb_fragment_coord_conventions |
                                     arb_uniform_buffer_object | arb_conservative_depth | arb_shading_language_420pack;

constexpr WordGroup groups[] = {
    {keyword,
     {110},
     never,
     "attribute break const continue discard do else false for if in inout out return struct true uniform varying "
     "while"},
    {keyword, {120}, never, "centroid invariant"},
    {keyword, {130}, 110, "switch default"},
    {keyword, {130}, 120, "lowp mediump highp precision"},
    {keyword, {130}, never, "case flat smooth noperspective"},
    {keyword, {140, with_layout}, never, "layout"},

    {type,
     {110},
     never,
     "void bool int float vec2 vec3 vec4 bvec2 bvec3 bvec4 ivec2 ivec3 ivec4 mat2 mat3 mat4 "
     "sampler1D sampler2D sampler3D samplerCube sampler1DShadow sampler2DShadow"},
    {type, {120}, never, "mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"},
    {type,
     {130},
     never,
     "uint uvec2 uvec3 uvec4 samplerCubeShadow isampler1D isampler2D isampler3D isamplerCube isampler1DArray "
     "isampler2DArray usampler1D usampler2D usampler3D usamplerCube usampler1DArray usampler2DArray"},
    {type, {130, ext_texture_array}, never, "sampler1DArray sampler2DArray sampler1DArrayShadow sampler2DArrayShadow"},
    {type, {140, arb_texture_rectangle}, 110, "sampler2DRect sampler2DRectShadow"},
    {type, {140}, 130, "samplerBuffer"},
    {type, {140}, never, "isampler2DRect usampler2DRect isamplerBuffer usamplerBuffer"},
    {type,
     {150, arb_texture_multisample},
     never,
     "sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray usampler2DMSArray"},

    {keyword, nowhere, 110,
     "asm class union enum typedef template this goto inline noinline volatile public static extern external interface "
     "long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 "
     "sampler3DRect sizeof cast namespace using"},
    {keyword, nowhere, 130,
     "common partition active superp filter image1D image2D image3D imageCube iimage1D iimage2D iimage3D iimageCube "
     "uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray iimage1DArray iimage2DArray uimage1DArray "
     "uimage2DArray image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow imageBuffer iimageBuffer "
     "uimageBuffer"},
    // Reserved, but also names of layouts, where the parser takes any word.
    {keyword, {110}, never, "packed"},
    {keyword, {130}, never, "row_major"},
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
  return take(text, "Cube") ? Dimension::cube : Dimension::buffer;
}

}  // namespace

void mark_keywords(std::span<Token> tokens, const Language& language) {
  for (Token& token : tokens) {
    if (token.is(TokenKind::stray)) fail(token.location, "GLSL allows {} only in comments", describe(token));
    const WordGroup* group = token.is(TokenKind::word) ? word_index.find(token.text) : nullptr;
    if (!group) continue;
    if (language.has(group->availability)) {
      token.kind = group->kind;
    } else if (language.version >= group->reserved_since) {
      if (group->availability.since == never) fail(token.location, "'{}' is a reserved word", token.text);
      fail(token.location, "'{}' needs {}", token.text, describe(group->availability, language));
    }
  }
}

BasicType keyword_type(std::string_view keyword) {
  if (keyword == "float") return float_type;
  if (keyword == "int") return int_type;
  if (keyword == "uint") return uint_type;
  if (keyword == "bool") return bool_type;
  if (keyword == "void") return void_type;
  const Scalar scalar = take(keyword, "i")   ? Scalar::int32
                        : take(keyword, "u") ? Scalar::uint32
                        : take(keyword, "b") ? Scalar::boolean
                                             : Scalar::float32;
  if (take(keyword, "vec")) return vector_type(scalar, keyword.front() - '0');
  if (take(keyword, "mat")) return matrix_type(scalar, keyword.front() - '0', keyword.back() - '0');
  take(keyword, "sampler");
  const Dimension dimension = take_dimension(keyword);
  return sampler_type(scalar, dimension, keyword.starts_with("Array"), keyword.ends_with("Shadow"));
}

std::optional<Availability> keyword_availability(std::string_view word) {
  const WordGroup* group = word_index.find(word);
  if (!group || group->availability.since == never) return std::nullopt;
  return group->availability;
}

}  // namespace tessera::shader::glsl
