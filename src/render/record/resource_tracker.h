#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/program_layout.h"
#include "kernels/shader_resources.h"
#include "kernels/texture_descriptor.h"
#include "render/record/open_pass.h"
#include "render/texture_view.h"

namespace tessera::render {

// Stands in for a buffer that is missing, or too small to hold one element.
alignas(16) inline constexpr std::array<std::byte, 32> zero_bytes{};

// The bytes of a range that its buffer has now, which the next item of the pass uses.
std::span<std::byte> use_range(const BufferRange& range, OpenPass& pass, Access access);

// The buffers, textures and images that a recorder has been given for shaders, and their latest copy in the open pass.
class ResourceTracker {
 public:
  void set_default_uniforms(std::span<const std::byte> values);
  void set_uniform_buffer(uint32_t slot, const BufferRange& range);
  void set_storage_buffer(uint32_t slot, const BufferRange& range);
  void set_texture(uint32_t slot, const TextureView& view, const kernels::SamplerState& sampler);
  void set_image(uint32_t slot, const TextureView& view);

  void note_new_program() { changed_ = everything; }
  // The copies are out of date: all of them in a new pass, and otherwise those that point into buffers.
  void invalidate(bool is_new_pass);

  // Copies what has changed into the pass, and points `resources` at it. Returns whether any of keys() has changed.
  bool capture(const kernels::ProgramLayout& layout, OpenPass& pass, kernels::ShaderResources& resources);
  std::span<const kernels::SamplerKey> keys() const { return keys_; }  // Of the program's samplers and images.

 private:
  enum Part : uint8_t { uniforms = 1, storage = 2, textures = 4, everything = 7 };

  struct BoundTexture {
    TextureView view;
    kernels::SamplerState sampler;
    kernels::SamplerKey key;
    const kernels::TextureDescriptor* descriptor = nullptr;  // In the open pass; null if not there yet.
  };

  const kernels::UniformSource* capture_uniforms(uint32_t count, OpenPass& pass);
  const kernels::StorageSource* capture_storage(const kernels::ProgramLayout& layout, OpenPass& pass);
  bool capture_textures(const kernels::ProgramLayout& layout, OpenPass& pass, kernels::ShaderResources& resources);

  uint8_t changed_ = everything;
  std::span<const std::byte> default_uniforms_;
  // These grow to the slots that are used.
  std::vector<BufferRange> uniform_buffers_;
  std::vector<BufferRange> storage_buffers_;
  std::vector<BoundTexture> textures_;
  std::vector<TextureView> images_;
  std::vector<kernels::SamplerKey> keys_;
};

}  // namespace tessera::render
