#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera::kernels {

struct TextureDescriptor;

struct UniformSource {
  const std::byte* data;
  uint32_t last_word;  // The offset of the last word that may be read.
};

// What any stage may read during a draw. The arguments of every kernel that runs a shader start with this.
struct ShaderResources {
  const UniformSource* uniforms;
  const TextureDescriptor* const* textures;
  float depth_near;
  float depth_far;
};

}  // namespace tessera::kernels
