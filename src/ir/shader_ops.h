#pragma once

// The operations through which a shader reaches the pipeline. Front ends emit them, and a kernel replaces them when it
// splices the shader in. A front end inlines every call, and stores each output once, at the top level and at the end
// (or just before each emit_vertex). Only the tessellation control stage stores them as it goes.
//
// Every resource is named by a constant slot: wrap a dynamically indexed access in with_constant().

#include <array>
#include <cstdint>
#include <span>

#include "ir/builder.h"
#include "ir/shader.h"

namespace tessera::ir {

enum class TextureOp : uint8_t { sample, bias, lod, grad, fetch, size, gather, query_lod, levels, samples };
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

enum class ImageOp : uint8_t { load, store, atomic, size, samples };

// A value that the request does not use is left unset.
struct ImageRequest {
  ImageOp op = ImageOp::load;
  TextureTarget target = TextureTarget::texture_2d;
  TexelKind kind = TexelKind::floating;
  uint16_t image = 0;  // The slot.

  std::array<Int, 3> coordinates{};  // As the shader gives them: the last is the layer, or 6 * layer + face.
  Int sample;
  Words texel{};  // For a store.
  Atomic atomic;
};

// What a shader may write: a storage buffer, an atomic counter buffer, or its work group's shared memory.
struct Memory {
  static constexpr uint16_t shared = 0xffff;

  uint16_t slot = shared;

  bool is_shared() const { return slot == shared; }
};

// Where the interpolateAt functions read an input: at the sample or the offset if one is set, or else at the centroid.
struct InterpolationPoint {
  Int sample;                   // Not yet bounded.
  std::array<Float, 2> offset;  // In pixels, from the centre.
};

// Slots, uniforms and system values are untyped words: bit_cast them, which is free.
UInt load_input(uint32_t slot);
UInt load_input(uint32_t slot, Int vertex);  // For the tessellation and geometry stages.
UInt load_input_at(uint32_t slot, const InterpolationPoint& point);
// Of any 32-bit type. The tessellation control stage stores a patch_slot, or a vertex_slot of its own vertex.
void store_output(uint32_t slot, Value value);
UInt load_output(uint32_t slot, Int vertex = {});  // For the tessellation control stage. A patch_slot has no vertex.
UInt load_framebuffer(uint32_t slot);              // A fragment_slot: colour, depth or stencil.
UInt load_system_value(SystemValue which);
Words load_uniforms(uint32_t buffer, Int byte_offset, uint32_t word_count = 1);  // Up to four consecutive words.
// Red, green, blue and alpha; sizes go width first, layers last.
Words texture(const TextureRequest& request);
Words image(const ImageRequest& request);  // An atomic gives one word, and a store none.

// One to four consecutive words: one wide access is faster than several. Offsets need no bounding.
Words read_memory(Memory memory, Int byte_offset, uint32_t word_count = 1);
void write_memory(Memory memory, Int byte_offset, std::span<const UInt> words);
UInt memory_atomic(Memory memory, Int byte_offset, const Atomic& operation);
UInt storage_size(uint32_t buffer);  // In bytes.

// The active lanes become helpers. That serves for `demote` too.
void discard();
Mask is_helper();
void emit_vertex(uint32_t stream = 0);
void end_primitive(uint32_t stream = 0);

// Runs `body` with the candidate that `value` equals in each lane, and gives its words, of which any may be left unset.
// Lanes that match none get zeros. A constant value costs nothing, and a uniform one only branches.
Words with_constant(Int value, std::span<const uint32_t> candidates, FunctionRef<Words(uint32_t)> body);
Words with_constant(Int value, uint32_t first, uint32_t count, FunctionRef<Words(uint32_t)> body);

// A subgroup is a quad. Only its active lanes take part.
UInt subgroup_invocation();
UInt ballot(Mask mask);  // A bit for each lane.
Mask vote_any(Mask mask);
inline Mask vote_all(Mask mask) { return !vote_any(!mask); }
Value read_invocation(Value value, UInt invocation);  // Of any type.
Value read_first_invocation(Value value);

// product + addend. If `product` is the result of a multiplication, that is redone without rounding, as an fma. For
// invariance, a front end may use this only where the source's own expression makes `product` a multiplication.
Float add_fused(Float product, Float addend);
Float subtract_fused(Float minuend, Float product);

}  // namespace tessera::ir
