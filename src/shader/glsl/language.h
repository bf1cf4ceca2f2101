#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tessera::shader::glsl {

enum class Extension : uint8_t {
  arb_arrays_of_arrays,
  arb_compatibility,  // On in every shader of the compatibility profile.
  arb_conservative_depth,
  arb_draw_buffers,
  arb_draw_instanced,
  arb_explicit_attrib_location,
  arb_fragment_coord_conventions,
  arb_shader_bit_encoding,
  arb_shader_texture_lod,
  arb_shading_language_420pack,
  arb_texture_multisample,
  arb_texture_rectangle,
  arb_uniform_buffer_object,
  ext_texture_array,
  count,
};

class ExtensionSet {
 public:
  constexpr ExtensionSet() = default;
  constexpr ExtensionSet(Extension extension) : bits_(uint64_t{1} << static_cast<unsigned>(extension)) {}
  constexpr bool intersects(ExtensionSet other) const { return (bits_ & other.bits_) != 0; }
  constexpr void set(ExtensionSet other, bool on) { bits_ = on ? bits_ | other.bits_ : bits_ & ~other.bits_; }

 private:
  uint64_t bits_ = 0;
};

constexpr ExtensionSet operator|(ExtensionSet left, ExtensionSet right) {
  left.set(right, true);
  return left;
}
constexpr ExtensionSet operator|(Extension left, Extension right) { return ExtensionSet(left) | right; }

struct ExtensionInfo {
  Extension extension;
  std::string_view name;
  bool on_by_default = false;  // Older than the #extension directive, so shaders use it without asking.
};
std::span<const ExtensionInfo> known_extensions();

// The numbers that #version accepts, lowest first.
std::span<const uint16_t> known_versions();

constexpr uint16_t never = 0xffff;

// Which shaders have a keyword, rule, built-in variable or built-in function.
struct Availability {
  uint16_t since = 110;
  ExtensionSet extensions = {};  // Any one of these gives it to every version.
  uint16_t removed = never;      // The first version that lacks it again.
};

constexpr Availability compatibility_only{never, Extension::arb_compatibility};

// What the context offers its shaders.
enum class Profile : uint8_t { core, compatibility };

// The dialect of one shader, as its directives chose it.
struct Language {
  uint16_t version = 110;
  ExtensionSet extensions;

  constexpr bool has(const Availability& availability) const {
    return (version >= availability.since && version < availability.removed) ||
           extensions.intersects(availability.extensions);
  }
};

}  // namespace tessera::shader::glsl
