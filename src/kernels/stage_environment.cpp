#include "kernels/stage_environment.h"

#include "kernels/sampler.h"
#include "kernels/shader_resources.h"

namespace tessera::kernels {

using namespace ir;

Value StageEnvironment::load_system_value(SystemValue which) {
  if (which == SystemValue::depth_range_near) return argument<Float>(offsetof(ShaderResources, depth_near));
  if (which == SystemValue::depth_range_far) return argument<Float>(offsetof(ShaderResources, depth_far));
  return UInt(0);
}

Value StageEnvironment::load_uniform(uint32_t buffer, Int byte_offset) {
  const Pointer source =
      argument<Pointer>(offsetof(ShaderResources, uniforms)) + static_cast<int32_t>(buffer * sizeof(UniformSource));
  // The linker sized the default block, so its constant offsets are in bounds.
  if (buffer != 0 || !constant_bits(byte_offset)) {
    byte_offset = Int(min(UInt(byte_offset), field<UInt>(source, offsetof(UniformSource, last_word))));
  }
  return load<UInt>(field<Pointer>(source, offsetof(UniformSource, data)), byte_offset, Access::invariant);
}

Words StageEnvironment::texture(const TextureRequest& request) {
  const Pointer table = argument<Pointer>(offsetof(ShaderResources, textures));
  return sample(samplers_[request.sampler], field<Pointer>(table, request.sampler * sizeof(void*)), request);
}

}  // namespace tessera::kernels
