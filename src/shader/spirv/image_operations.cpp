#include <algorithm>

#include "shader/builtins/lookups.h"
#include "shader/sampler_target.h"
#include "shader/spirv/operations.h"

namespace tessera::shader::spirv {
namespace {

using ir::Float;
using ir::ImageOp;
using ir::Int;
using ir::TextureOp;
using enum spv::Op;

// What an instruction has after its image. The last three come in this order, and the optional operands after them.
constexpr uint8_t projective = 1;
constexpr uint8_t position = 2;
constexpr uint8_t reference = 4;
constexpr uint8_t other = 8;  // A component, a level or a texel.

struct Row {
  Op op;
  std::optional<TextureOp> on_texture;
  std::optional<ImageOp> on_image;
  uint8_t form = 0;
};

// clang-format off
constexpr Row rows[] = {
    {OpImageSampleImplicitLod,         TextureOp::sample,    {},               position},
    {OpImageSampleExplicitLod,         TextureOp::lod,       {},               position},
    {OpImageSampleDrefImplicitLod,     TextureOp::sample,    {},               position | reference},
    {OpImageSampleDrefExplicitLod,     TextureOp::lod,       {},               position | reference},
    {OpImageSampleProjImplicitLod,     TextureOp::sample,    {},               position | projective},
    {OpImageSampleProjExplicitLod,     TextureOp::lod,       {},               position | projective},
    {OpImageSampleProjDrefImplicitLod, TextureOp::sample,    {},               position | projective | reference},
    {OpImageSampleProjDrefExplicitLod, TextureOp::lod,       {},               position | projective | reference},
    {OpImageFetch,                     TextureOp::fetch,     {},               position},
    {OpImageGather,                    TextureOp::gather,    {},               position | other},
    {OpImageDrefGather,                TextureOp::gather,    {},               position | reference},
    {OpImageRead,                      {},                   ImageOp::load,    position},
    {OpImageWrite,                     {},                   ImageOp::store,   position | other},
    {OpImageQuerySizeLod,              TextureOp::size,      ImageOp::size,    other},
    {OpImageQuerySize,                 TextureOp::size,      ImageOp::size},
    {OpImageQueryLod,                  TextureOp::query_lod, {},               position},
    {OpImageQueryLevels,               TextureOp::levels,    {}},
    {OpImageQuerySamples,              TextureOp::samples,   ImageOp::samples},
};
// clang-format on

// An operand that is absent is empty.
struct Operands {
  Values image, position, reference, other, bias, lod, gradient_x, gradient_y, offsets, sample;
};

Operands read_operands(const Instruction& instruction, uint8_t form, ValueSource value_of) {
  size_t next = 0;
  const auto take = [&] { return value_of(instruction[next++]); };
  Operands operands = {take()};
  if (form & position) operands.position = take();
  if (form & reference) operands.reference = take();
  if (form & other) operands.other = take();
  const uint32_t mask = next < instruction.operands.size() ? instruction[next++] : 0;
  const auto has = [&](spv::ImageOperandsMask bit) { return (mask & static_cast<uint32_t>(bit)) != 0; };
  using enum spv::ImageOperandsMask;
  if (has(Bias)) operands.bias = take();
  if (has(Lod)) operands.lod = take();
  if (has(Grad)) {
    operands.gradient_x = take();
    operands.gradient_y = take();
  }
  if (has(ConstOffset) || has(Offset) || has(ConstOffsets)) operands.offsets = take();
  if (has(Sample)) operands.sample = take();
  return operands;
}

// Checks that the operand has at least `count` components of the type, and gives them. SPIR-V lets numbers be wider
// than OpenGL's lookups take.
builtins::Components narrowed(Values& operand, size_t count, ir::Type type) {
  if (operand.size() < count) fail("an operand of an image instruction is missing or too short");
  for (ir::Value& value : operand) {
    if (is_float(value.type()) != is_float(type)) fail("an operand of an image instruction has the wrong type");
    value = ir::convert(value, /*from_signed=*/true, type, /*to_signed=*/true);
  }
  return {operand.data(), count};
}
Float one_float(Values& operand) { return Float(narrowed(operand, 1, ir::Type::f32)[0]); }
Int one_int(Values& operand) { return Int(narrowed(operand, 1, ir::Type::i32)[0]); }

// Refuses what has no counterpart in GLSL, so that samplers see only what they do there.
void check_lookup(const builtins::Lookup& lookup) {
  const Dimension dimension = lookup.sampler.dimension;
  const bool is_unfiltered = dimension == Dimension::buffer || dimension == Dimension::multisample;
  const bool is_query = lookup.op == TextureOp::size || lookup.op == TextureOp::samples;
  const bool suits_target = lookup.op == TextureOp::fetch ? dimension != Dimension::cube
                            : lookup.op == TextureOp::gather
                                ? !is_unfiltered && axis_count(lookup.sampler) > 1 && dimension != Dimension::d3
                                : is_query || !is_unfiltered;
  const bool can_compare = dimension != Dimension::d3 && lookup.sampler.scalar == Scalar::float32;
  if (!suits_target || (lookup.reference.has_value() && !can_compare) ||
      (!lookup.offsets.empty() && (dimension == Dimension::cube || is_unfiltered))) {
    fail("an image instruction does not suit a {}", type_name(lookup.sampler));
  }
}

void set_level(builtins::Lookup& lookup, Operands& operands) {
  const uint32_t axes = axis_count(lookup.sampler);
  if (lookup.op == TextureOp::sample && !operands.bias.empty()) {
    lookup.op = TextureOp::bias;
    lookup.lod = one_float(operands.bias);
  } else if (lookup.op == TextureOp::lod && operands.lod.empty()) {
    lookup.op = TextureOp::grad;
    lookup.gradient_x = narrowed(operands.gradient_x, axes, ir::Type::f32);
    lookup.gradient_y = narrowed(operands.gradient_y, axes, ir::Type::f32);
  } else if (lookup.op == TextureOp::lod) {
    lookup.lod = one_float(operands.lod);
  } else if ((lookup.op == TextureOp::fetch || lookup.op == TextureOp::size) && builtins::has_levels(lookup.sampler)) {
    Values& level = lookup.op == TextureOp::size ? operands.other : operands.lod;
    lookup.lod = level.empty() ? Int(0) : one_int(level);
  }
}

Values look_up(const Row& row, builtins::Lookup lookup, Operands& operands, const StageStorage& storage) {
  const uint32_t axes = axis_count(lookup.sampler);
  if (row.form & position) {
    const uint32_t count = lookup.op == TextureOp::query_lod ? axes : builtins::coordinate_count(lookup.sampler);
    const ir::Type type = lookup.op == TextureOp::fetch ? ir::Type::i32 : ir::Type::f32;
    lookup.position = narrowed(operands.position, count + (row.form & projective ? 1 : 0), type);
  }
  if (row.form & projective) lookup.divisor = Float(lookup.position.back());
  if (row.form & reference) lookup.reference = one_float(operands.reference);
  set_level(lookup, operands);
  if (!operands.offsets.empty()) {
    const bool has_four = lookup.op == TextureOp::gather && operands.offsets.size() == 8;
    lookup.offsets = narrowed(operands.offsets, has_four ? 8 : axes, ir::Type::i32);
  }
  if (lookup.op == TextureOp::fetch && lookup.sampler.dimension == Dimension::multisample) {
    lookup.sample = one_int(operands.sample);
  }
  if (row.op == OpImageGather) lookup.component = constant_bits(one_int(operands.other)).value_or(0) & 3;
  check_lookup(lookup);
  return builtins::look_up(lookup, storage);
}

Values access_image(const Row& row, builtins::ImageAccess access, Operands& operands, const StageStorage& storage) {
  if (row.form & position) {
    access.position = narrowed(operands.position, builtins::image_coordinate_count(access.image), ir::Type::i32);
    if (access.image.dimension == Dimension::multisample) access.sample = one_int(operands.sample);
  }
  access.texel = operands.other;
  return builtins::access_image(access, storage);
}

}  // namespace

bool is_image_instruction(Op op) { return std::ranges::find(rows, op, &Row::op) != std::end(rows); }

Values compute_image_instruction(const Instruction& instruction, const Declarations& declarations, ValueSource value_of,
                                 const StageStorage& storage) {
  const Row& row = *std::ranges::find(rows, instruction.op, &Row::op);
  const BasicType result = instruction.type != 0 ? declarations.type(instruction.type).basic() : void_type;
  const BasicType image = declarations.type_of(instruction[0]).basic();
  Operands operands = read_operands(instruction, row.form, value_of);
  const Int slot(operands.image.front());
  if (image.is_sampler() && row.on_texture)
    return look_up(row, {*row.on_texture, result, image, slot}, operands, storage);
  if (image.is_image() && row.on_image)
    return access_image(row, {*row.on_image, result, image, slot}, operands, storage);
  fail("an image instruction does not suit a {}", type_name(image));
}

}  // namespace tessera::shader::spirv
