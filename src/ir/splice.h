#pragma once

// How a kernel takes a shader in.

#include <cstdint>
#include <span>

#include "ir/shader_ops.h"

namespace tessera::ir {

// What the operations of shader_ops.h mean in one kernel. The hooks emit into the current builder, at the place of the
// operation and so perhaps inside a construct: they may use values made before splice(), but must not keep new ones for
// later calls. Equal expressions merge by themselves. They may return any 32-bit type. The defaults read zero and do
// nothing.
class ShaderEnvironment {
 public:
  virtual Value load_input(uint32_t slot, Int vertex);  // `vertex` is unset, or not yet bounded.
  virtual Value load_input_at(uint32_t slot, const InterpolationPoint& point);
  // At the top level, so the value may be kept, except in the tessellation control and geometry stages.
  virtual void store_output(uint32_t slot, UInt value);
  virtual Value load_output(uint32_t slot, Int vertex);  // `vertex` is as for load_input.
  virtual Value load_framebuffer(uint32_t slot);
  virtual Value load_system_value(SystemValue which);
  virtual Words load_uniforms(uint32_t buffer, Int byte_offset, uint32_t word_count);  // The offset is not yet bounded.
  virtual Words texture(const TextureRequest& request);
  virtual bool minds_level_of_detail(uint32_t sampler) const;  // Emits nothing. The default is true.
  // Helper lanes are inactive in the hooks that write.
  virtual Words image(const ImageRequest& request);
  virtual Words read_memory(Memory memory, Int byte_offset, uint32_t word_count);  // No offset is bounded yet.
  virtual void write_memory(Memory memory, Int byte_offset, std::span<const UInt> words);
  virtual Value memory_atomic(Memory memory, Int byte_offset, const Atomic& operation);
  virtual Value storage_size(uint32_t buffer);
  // The lanes that run only for their neighbours' sake, or as padding. Asked at most once, at the top level.
  virtual Mask starts_as_helper();
  // At the top level, between a discard and costly work.
  virtual void note_survivors(Mask alive);
  virtual void emit_vertex(uint32_t stream);
  virtual void end_primitive(uint32_t stream);
  // Uniform, and asked at each turn of each loop: whether the shader has run out of time and must leave its loops.
  virtual Mask is_abandoned();

 protected:
  ~ShaderEnvironment() = default;
};

// Emits an optimised shader into the current builder, and returns the lanes that it did not discard. A discarded lane
// runs on for the sake of derivatives, but keeps no loop alive.
Mask splice(const Function& shader, ShaderEnvironment& environment);

// An output's word, for a reader that takes it as a float and treats all NaNs alike. That saves canonicalising it.
UInt with_any_nan(UInt word);

}  // namespace tessera::ir
