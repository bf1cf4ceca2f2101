#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera::ir {
struct TimeLimit;
}

namespace tessera::kernels {

struct TextureDescriptor;

struct UniformSource {
  const std::byte* data;
  uint32_t last_word;  // The offset of the last word that may be used. The first four can always be read.
};

// A storage buffer or an atomic counter buffer. 32 bytes past its end can be read, even if its size is zero.
struct StorageSource {
  std::byte* data;  // A multiple of four.
  uint32_t size;    // Below 2^31.
};

// What any stage may use during a draw. The arguments of every kernel that runs a shader start with this.
struct ShaderResources {
  const UniformSource* uniforms;
  const TextureDescriptor* const* textures;  // Of the samplers, and then of the images.
  const StorageSource* storage_buffers;
  ir::TimeLimit* time_limit;
  float depth_near;
  float depth_far;

  bool operator==(const ShaderResources&) const = default;
};

}  // namespace tessera::kernels
