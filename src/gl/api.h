#pragma once

#include <cstdint>
#include <span>

namespace tessera::gl {

// A context has the highest version of its API and all of its extensions, so the API alone says what it offers. `es`
// is OpenGL ES 3.2, which serves programs for ES 2.0 and later; `es1` is OpenGL ES 1.1.
enum class Api : uint8_t { core, compatibility, es, es1, count };

// The APIs that have a command, a constant or a row of some table.
using ApiSet = uint8_t;
constexpr ApiSet api_bit(Api api) { return 1 << static_cast<unsigned>(api); }

inline constexpr ApiSet compatibility_only = api_bit(Api::compatibility);
inline constexpr ApiSet es_only = api_bit(Api::es);
inline constexpr ApiSet es1_only = api_bit(Api::es1);
inline constexpr ApiSet desktop_apis = api_bit(Api::core) | compatibility_only;
inline constexpr ApiSet es_apis = es_only | es1_only;
inline constexpr ApiSet fixed_function_apis = compatibility_only | es1_only;
inline constexpr ApiSet outside_core = compatibility_only | es_apis;
inline constexpr ApiSet every_api = desktop_apis | es_apis;

constexpr bool is_es_api(Api api) { return (api_bit(api) & es_apis) != 0; }

// As 10 * major + minor.
constexpr int version_of(Api api) { return api == Api::es1 ? 11 : api == Api::es ? 32 : 46; }

// The values that gl.xml gives to the constants of an API and its extensions. Only OpenGL ES leaves any out.
class ConstantSet {
 public:
  explicit ConstantSet(Api api);

  bool has(uint32_t value) const { return value / 64 >= words_.size() || (words_[value / 64] >> value % 64 & 1) != 0; }

 private:
  std::span<const uint64_t> words_;
};

}  // namespace tessera::gl
