#pragma once

#include <span>

#include "ir/splice.h"
#include "kernels/arguments.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

// Of the memory that shaders write. A share group's commands run one at a time, so only the pool's threads compete.
ir::Sharing sharing_in_pool();

// What all stages share: uniforms, textures, buffers and the depth range, from the ShaderResources in the arguments.
class StageEnvironment : public ir::ShaderEnvironment {
 public:
  // The keys of the program's images follow those of its samplers.
  StageEnvironment(std::span<const SamplerKey> keys, uint32_t sampler_count)
      : keys_(keys), first_image_(sampler_count) {}

  ir::Value load_system_value(ir::SystemValue which) override;
  ir::Words load_uniforms(uint32_t buffer, ir::Int byte_offset, uint32_t word_count) override;
  ir::Words texture(const ir::TextureRequest& request) override;
  bool minds_level_of_detail(uint32_t sampler) const override;
  ir::Words image(const ir::ImageRequest& request) override;
  ir::Words read_memory(ir::Memory memory, ir::Int byte_offset, uint32_t word_count) override;
  void write_memory(ir::Memory memory, ir::Int byte_offset, std::span<const ir::UInt> words) override;
  ir::Value memory_atomic(ir::Memory memory, ir::Int byte_offset, const ir::Atomic& operation) override;
  ir::Value storage_size(uint32_t buffer) override;
  ir::Mask is_abandoned() override;

 protected:
  ~StageEnvironment() = default;
  virtual ir::Sharing sharing_of(uint32_t /*buffer*/) const { return sharing_in_pool(); }

 private:
  std::span<const SamplerKey> keys_;
  uint32_t first_image_;
  uint32_t lookup_count_ = 0;
};

}  // namespace tessera::kernels
