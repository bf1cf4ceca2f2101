#pragma once

#include "ir/shader_ops.h"
#include "shader/builtins/call.h"

namespace tessera::shader {
class StageStorage;
}

// Texture lookups, image accesses and atomic operations, in a shader's terms.
namespace tessera::shader::builtins {

// The components of a position in a texture, with the layer.
uint32_t coordinate_count(BasicType sampler);
// The same for an image, where the face of a cube counts as a layer.
uint32_t image_coordinate_count(BasicType image);
// The components of the size of either.
uint32_t extent_count(BasicType type);
bool has_levels(BasicType sampler);

// What the lookup does not use is left empty.
struct Lookup {
  ir::TextureOp op = ir::TextureOp::sample;
  BasicType result;
  BasicType sampler;
  ir::Int slot;
  Components position;  // Any past coordinate_count() are ignored.
  ir::Float divisor;    // Of the position and the reference.
  ir::Float reference;
  ir::Value lod;  // See ir::TextureRequest.
  Components gradient_x;
  Components gradient_y;
  Components offsets;  // A gather may have a pair for each of its four texels.
  ir::Int sample;
  uint8_t component = 0;
};
Values look_up(const Lookup& lookup, const StageStorage& storage);

struct ImageAccess {
  ir::ImageOp op = ir::ImageOp::load;
  BasicType result;
  BasicType image;
  ir::Int slot;
  Components position;
  ir::Int sample;
  Components texel;
  ir::Atomic atomic;
};
Values access_image(const ImageAccess& access, const StageStorage& storage);

enum class AtomicKind : uint8_t { add, subtract, min, max, bit_and, bit_or, bit_xor, exchange, compare_exchange };
// The operand's type and sign choose among the IR's operations.
ir::Atomic make_atomic(AtomicKind kind, Number operand, ir::Value comparator = {});

}  // namespace tessera::shader::builtins
