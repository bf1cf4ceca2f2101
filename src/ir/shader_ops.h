#pragma once

// The operations through which a shader reaches the pipeline. Front ends emit them, and a kernel replaces them when it
// splices the shader in. A front end inlines every call, and stores each output once, at the top level and at the end
// (or just before each emit_vertex).

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/builder.h"
#include "ir/shader.h"

namespace tessera::ir {

enum class TextureOp : uint8_t { sample, bias, lod, grad, fetch, size, gather, query_lod };
enum class TexelKind : uint8_t { floating, sint, uint };

// A value that the request does not use is left unset.
struct TextureRequest {
  TextureOp op = TextureOp::sample;
  TextureTarget target = TextureTarget::texture_2d;
  TexelKind kind = TexelKind::floating;
  bool shadow = false;
  bool is_scalar = false;  // Only the first word is wanted, as by the shadow lookups of GLSL 1.30.
  uint8_t gather_component = 0;
  uint16_t sampler = 0;  // The slot.

  // Floats, already divided by the projection, or Ints for a fetch. The layer follows the last coordinate.
  std::array<Value, 4> coordinates{};
  Float reference;  // For shadow.
  Value lod;        // A Float for `bias` and `lod`; an Int level for `fetch` and `size`, if the target has levels.
  std::array<Float, 3> gradient_x{};
  std::array<Float, 3> gradient_y{};
  std::array<Int, 3> offsets{};
  Int sample;  // For a multisample fetch.
};

// Slots, uniforms and system values are untyped words: bit_cast them, which is free.
UInt load_input(uint32_t slot);
UInt load_input(uint32_t slot, Int vertex);     // For the geometry stage.
void store_output(uint32_t slot, Value value);  // Of any 32-bit type.
UInt load_system_value(SystemValue which);
UInt load_uniform(uint32_t buffer, Int byte_offset);
// Red, green, blue and alpha; sizes go width first, layers last.
Words texture(const TextureRequest& request);
void discard();  // The active lanes.
void emit_vertex();
void end_primitive();

// product + addend. If `product` is the result of a multiplication, that is redone without rounding, as an fma. For
// invariance, a front end may use this only where the source's own expression makes `product` a multiplication.
Float add_fused(Float product, Float addend);
Float subtract_fused(Float minuend, Float product);

// What the operations above mean in one kernel. The hooks emit into the current builder, at the place of the operation
// and so perhaps inside a construct: they may use values made before splice(), but must not keep new ones for later
// calls. Equal expressions merge by themselves. They may return any 32-bit type. The defaults read zero and do nothing.
class ShaderEnvironment {
 public:
  virtual Value load_input(uint32_t slot, Int vertex);  // `vertex` is unset, or not yet bounded.
  // At the top level, except in a geometry shader, so the value may be kept.
  virtual void store_output(uint32_t slot, UInt value);
  virtual Value load_system_value(SystemValue which);
  virtual Value load_uniform(uint32_t buffer, Int byte_offset);  // The offset is not yet bounded.
  virtual Words texture(const TextureRequest& request);
  virtual void emit_vertex();
  virtual void end_primitive();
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

struct ShaderSummary {
  std::vector<uint32_t> inputs;    // The slots that are read, in ascending order.
  std::vector<uint32_t> outputs;   // The slots that are stored, likewise.
  std::vector<uint32_t> samplers;  // Likewise.
  uint64_t uniform_buffers = 0;    // A bit for each that is read.
  uint32_t system_values = 0;      // Likewise.
  uint32_t operation_count = 0;
  bool uses_quads = false;  // Has quad operations, or lookups with an implicit level of detail.
  bool discards = false;
  bool has_loops = false;
  // A fragment shader's depth is frag_coord_z unchanged. That use of it does not count in `system_values`.
  bool copies_depth = false;

  bool reads(SystemValue which) const { return (system_values >> static_cast<uint32_t>(which) & 1) != 0; }
};
ShaderSummary summarise(const Function& shader);

// Slot `i` becomes new_slots[i]; slots past the end of the table stay. An output mapped to `dropped_slot` is not
// stored, and such an input reads zero. Call optimise() afterwards to remove the code that died.
constexpr uint32_t dropped_slot = ~0U;
void renumber_inputs(Function& shader, std::span<const uint32_t> new_slots);
void renumber_outputs(Function& shader, std::span<const uint32_t> new_slots);

}  // namespace tessera::ir
