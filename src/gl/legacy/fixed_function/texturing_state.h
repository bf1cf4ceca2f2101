#pragma once

#include <array>
#include <span>
#include <vector>

#include "gl/chapter.h"
#include "gl/legacy/fixed_function/matrix.h"
#include "shader/limits.h"

namespace tessera::gl {

// How one of s, t, r and q is generated.
struct CoordinateGenerator {
  GLenum mode = GL_EYE_LINEAR;
  Vec4 object_plane{};
  Vec4 eye_plane{};
};

// The settings of GL_COMBINE for colour or for alpha.
struct CombineSettings {
  GLenum function = GL_MODULATE;
  std::array<GLenum, 4> sources = {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ZERO};
  std::array<GLenum, 4> operands = {GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
  float scale = 1;

  bool operator==(const CombineSettings&) const = default;
};

struct TextureEnvironment {
  GLenum mode = GL_MODULATE;
  Vec4 constant{};
  CombineSettings color = {.operands = {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR}};
  CombineSettings alpha;
  float lod_bias = 0;

  bool operator==(const TextureEnvironment&) const = default;
};

// Texture coordinate generation and texture environments (GL 3.3 compatibility, 2.12.3 and 3.9.14).
struct TexturingState : ChapterState {
  static constexpr Chapter chapter = Chapter::texturing;
  explicit TexturingState(Api api);
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  const TextureEnvironment& environment(uint32_t unit) const {
    return unit < environments_.size() ? environments_[unit] : default_environment;
  }
  TextureEnvironment& environment_to_change(uint32_t unit) {
    if (unit >= environments_.size()) environments_.resize(unit + 1);
    return environments_[unit];
  }

  std::array<std::array<CoordinateGenerator, 4>, shader::limits::max_texture_coordinates> generators;
  std::array<uint8_t, 4> generated_units{};  // For each of s, t, r and q, a bit for each unit that generates it.

 private:
  static constexpr TextureEnvironment default_environment{};
  std::vector<TextureEnvironment> environments_;  // Up to the last unit that has been used, which is seldom far.
};

}  // namespace tessera::gl
