#include "shader/glsl/texture_functions.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "ir/shader_ops.h"
#include "shader/module.h"
#include "shader/sampler_target.h"

namespace tessera::shader::glsl {
namespace {

using ir::Float;
using ir::Int;
using ir::TextureOp;

// Each sampler type, whatever its texels, has a bit in a row's set. The types need no availability of their own: a
// shader that cannot declare one cannot call an overload that takes it.
struct SamplerShape {
  Dimension dimension;
  bool layered = false;
  bool shadow = false;
};
constexpr SamplerShape sampler_shapes[] = {
    {Dimension::d1},
    {Dimension::d2},
    {Dimension::d3},
    {Dimension::cube},
    {Dimension::rectangle},
    {Dimension::d1, true},
    {Dimension::d2, true},
    {Dimension::buffer},
    {Dimension::multisample},
    {Dimension::multisample, true},
    {Dimension::d1, false, true},
    {Dimension::d2, false, true},
    {Dimension::cube, false, true},
    {Dimension::rectangle, false, true},
    {Dimension::d1, true, true},
    {Dimension::d2, true, true},
};

consteval uint32_t shape_bit(Dimension dimension, bool layered = false, bool shadow = false) {
  const auto* found = std::ranges::find_if(sampler_shapes, [&](const SamplerShape& shape) {
    return shape.dimension == dimension && shape.layered == layered && shape.shadow == shadow;
  });
  return 1U << (found - sampler_shapes);
}
constexpr uint32_t d1 = shape_bit(Dimension::d1);
constexpr uint32_t d2 = shape_bit(Dimension::d2);
constexpr uint32_t d3 = shape_bit(Dimension::d3);
constexpr uint32_t cube = shape_bit(Dimension::cube);
constexpr uint32_t rect = shape_bit(Dimension::rectangle);
constexpr uint32_t d1_array = shape_bit(Dimension::d1, true);
constexpr uint32_t d2_array = shape_bit(Dimension::d2, true);
constexpr uint32_t buffer = shape_bit(Dimension::buffer);
constexpr uint32_t multisample = shape_bit(Dimension::multisample) | shape_bit(Dimension::multisample, true);
constexpr uint32_t d1_shadow = shape_bit(Dimension::d1, false, true);
constexpr uint32_t d2_shadow = shape_bit(Dimension::d2, false, true);
constexpr uint32_t cube_shadow = shape_bit(Dimension::cube, false, true);
constexpr uint32_t rect_shadow = shape_bit(Dimension::rectangle, false, true);
constexpr uint32_t d1_array_shadow = shape_bit(Dimension::d1, true, true);
constexpr uint32_t d2_array_shadow = shape_bit(Dimension::d2, true, true);

constexpr uint32_t plain = d1 | d2 | d3 | d1_shadow | d2_shadow;
constexpr uint32_t rects = rect | rect_shadow;
constexpr uint32_t arrays = d1_array | d2_array | d1_array_shadow;
constexpr uint32_t filtered = plain | rects | arrays | d2_array_shadow | cube | cube_shadow;
constexpr uint32_t fetched = d1 | d2 | d3 | rect | d1_array | d2_array;

// How a function differs from the plain form of its operation.
constexpr uint8_t projective = 1;
constexpr uint8_t offset = 2;
constexpr uint8_t old_style = 4;  // Named after its sampler, as before GLSL 1.30: float texels, and always a vec4.

struct TextureRow {
  std::string_view name;
  TextureOp op;
  uint32_t samplers;
  uint8_t form = 0;
  Availability availability = {130};
};

constexpr Availability always;
constexpr Availability rectangles = {140, Extension::arb_texture_rectangle};
constexpr Availability array_extension = {never, Extension::ext_texture_array};
constexpr Availability gradient_extension = {never, Extension::arb_shader_texture_lod};
constexpr Availability lod_in_fragments = {130, Extension::arb_shader_texture_lod};

// clang-format off
constexpr TextureRow rows[] = {
    {"textureSize",           TextureOp::size,   filtered | buffer | multisample},
    {"texelFetch",            TextureOp::fetch,  fetched | buffer | multisample},
    {"texelFetchOffset",      TextureOp::fetch,  fetched, offset},
    {"texture",               TextureOp::sample, filtered},
    {"textureOffset",         TextureOp::sample, plain | rects | arrays | d2_array_shadow, offset},
    {"textureProj",           TextureOp::sample, plain | rects, projective},
    {"textureProjOffset",     TextureOp::sample, plain | rects, projective | offset},
    {"textureLod",            TextureOp::lod,    plain | arrays | cube},
    {"textureLodOffset",      TextureOp::lod,    plain | arrays, offset},
    {"textureProjLod",        TextureOp::lod,    plain, projective},
    {"textureProjLodOffset",  TextureOp::lod,    plain, projective | offset},
    {"textureGrad",           TextureOp::grad,   filtered},
    {"textureGradOffset",     TextureOp::grad,   plain | rects | arrays | d2_array_shadow, offset},
    {"textureProjGrad",       TextureOp::grad,   plain | rects, projective},
    {"textureProjGradOffset", TextureOp::grad,   plain | rects, projective | offset},

    {"texture1D",                TextureOp::sample, d1,              old_style,              always},
    {"texture2D",                TextureOp::sample, d2,              old_style,              always},
    {"texture3D",                TextureOp::sample, d3,              old_style,              always},
    {"textureCube",              TextureOp::sample, cube,            old_style,              always},
    {"shadow1D",                 TextureOp::sample, d1_shadow,       old_style,              always},
    {"shadow2D",                 TextureOp::sample, d2_shadow,       old_style,              always},
    {"texture1DProj",            TextureOp::sample, d1,              old_style | projective, always},
    {"texture2DProj",            TextureOp::sample, d2,              old_style | projective, always},
    {"texture3DProj",            TextureOp::sample, d3,              old_style | projective, always},
    {"shadow1DProj",             TextureOp::sample, d1_shadow,       old_style | projective, always},
    {"shadow2DProj",             TextureOp::sample, d2_shadow,       old_style | projective, always},
    {"texture1DLod",             TextureOp::lod,    d1,              old_style,              always},
    {"texture2DLod",             TextureOp::lod,    d2,              old_style,              always},
    {"texture3DLod",             TextureOp::lod,    d3,              old_style,              always},
    {"textureCubeLod",           TextureOp::lod,    cube,            old_style,              always},
    {"shadow1DLod",              TextureOp::lod,    d1_shadow,       old_style,              always},
    {"shadow2DLod",              TextureOp::lod,    d2_shadow,       old_style,              always},
    {"texture1DProjLod",         TextureOp::lod,    d1,              old_style | projective, always},
    {"texture2DProjLod",         TextureOp::lod,    d2,              old_style | projective, always},
    {"texture3DProjLod",         TextureOp::lod,    d3,              old_style | projective, always},
    {"shadow1DProjLod",          TextureOp::lod,    d1_shadow,       old_style | projective, always},
    {"shadow2DProjLod",          TextureOp::lod,    d2_shadow,       old_style | projective, always},
    {"texture2DRect",            TextureOp::sample, rect,            old_style,              rectangles},
    {"shadow2DRect",             TextureOp::sample, rect_shadow,     old_style,              rectangles},
    {"texture2DRectProj",        TextureOp::sample, rect,            old_style | projective, rectangles},
    {"shadow2DRectProj",         TextureOp::sample, rect_shadow,     old_style | projective, rectangles},
    {"texture1DArray",           TextureOp::sample, d1_array,        old_style,              array_extension},
    {"texture2DArray",           TextureOp::sample, d2_array,        old_style,              array_extension},
    {"shadow1DArray",            TextureOp::sample, d1_array_shadow, old_style,              array_extension},
    {"shadow2DArray",            TextureOp::sample, d2_array_shadow, old_style,              array_extension},
    {"texture1DArrayLod",        TextureOp::lod,    d1_array,        old_style,              array_extension},
    {"texture2DArrayLod",        TextureOp::lod,    d2_array,        old_style,              array_extension},
    {"shadow1DArrayLod",         TextureOp::lod,    d1_array_shadow, old_style,              array_extension},
    {"texture1DGradARB",         TextureOp::grad,   d1,              old_style,              gradient_extension},
    {"texture2DGradARB",         TextureOp::grad,   d2,              old_style,              gradient_extension},
    {"texture3DGradARB",         TextureOp::grad,   d3,              old_style,              gradient_extension},
    {"textureCubeGradARB",       TextureOp::grad,   cube,            old_style,              gradient_extension},
    {"texture2DRectGradARB",     TextureOp::grad,   rect,            old_style,              gradient_extension},
    {"shadow1DGradARB",          TextureOp::grad,   d1_shadow,       old_style,              gradient_extension},
    {"shadow2DGradARB",          TextureOp::grad,   d2_shadow,       old_style,              gradient_extension},
    {"shadow2DRectGradARB",      TextureOp::grad,   rect_shadow,     old_style,              gradient_extension},
    {"texture1DProjGradARB",     TextureOp::grad,   d1,              old_style | projective, gradient_extension},
    {"texture2DProjGradARB",     TextureOp::grad,   d2,              old_style | projective, gradient_extension},
    {"texture3DProjGradARB",     TextureOp::grad,   d3,              old_style | projective, gradient_extension},
    {"texture2DRectProjGradARB", TextureOp::grad,   rect,            old_style | projective, gradient_extension},
    {"shadow1DProjGradARB",      TextureOp::grad,   d1_shadow,       old_style | projective, gradient_extension},
    {"shadow2DProjGradARB",      TextureOp::grad,   d2_shadow,       old_style | projective, gradient_extension},
    {"shadow2DRectProjGradARB",  TextureOp::grad,   rect_shadow,     old_style | projective, gradient_extension},
};
// clang-format on

uint32_t coordinate_count(BasicType sampler) { return axis_count(sampler) + (sampler.layered ? 1 : 0); }

// The reference of a one-dimensional shadow lookup is its third component, with the second unused.
uint32_t reference_position(BasicType sampler) { return std::max(coordinate_count(sampler), 2U); }

bool has_levels(BasicType sampler) { return sampler.dimension < Dimension::rectangle; }

BasicType result_type(const TextureRow& row, BasicType sampler) {
  if (row.op == TextureOp::size) {
    return vector_type(Scalar::int32, coordinate_count(sampler) - (sampler.dimension == Dimension::cube ? 1 : 0));
  }
  return sampler.shadow && !(row.form & old_style) ? float_type : vector_type(sampler.scalar, 4);
}

// The overload whose second parameter has `position_size` components.
BuiltInFunction make_overload(const TextureRow& row, BasicType sampler, uint32_t position_size) {
  BuiltInFunction function = {.result = result_type(row, sampler), .is_texture = true};
  function.row = static_cast<uint16_t>(&row - rows);
  function.add_parameter({sampler});
  if (row.op == TextureOp::size) {
    if (has_levels(sampler)) function.add_parameter({int_type});
    return function;
  }
  const bool is_fetch = row.op == TextureOp::fetch;
  function.add_parameter({vector_type(is_fetch ? Scalar::int32 : Scalar::float32, position_size)});
  if (is_fetch && (has_levels(sampler) || sampler.dimension == Dimension::multisample)) {
    function.add_parameter({int_type});
  }
  if (row.op == TextureOp::lod) function.add_parameter({float_type});
  if (row.op == TextureOp::grad) {
    function.add_parameter({vector_type(Scalar::float32, axis_count(sampler))});
    function.add_parameter({vector_type(Scalar::float32, axis_count(sampler))});
  }
  if (row.form & offset) {
    function.add_parameter({.type = vector_type(Scalar::int32, axis_count(sampler)), .is_texel_offset = true});
  }
  return function;
}

void add_overloads(const TextureRow& row, BasicType sampler, Stage stage, std::vector<BuiltInFunction>& overloads) {
  const bool is_shadow_2d_array = sampler.shadow && sampler.layered && sampler.dimension == Dimension::d2;
  const bool takes_bias =
      row.op == TextureOp::sample && stage == Stage::fragment && has_levels(sampler) && !is_shadow_2d_array;
  const auto add = [&](uint32_t position_size) {
    BuiltInFunction function = make_overload(row, sampler, position_size);
    overloads.push_back(function);
    if (!takes_bias) return;
    function.add_parameter({float_type});
    overloads.push_back(function);
  };
  const uint32_t size = sampler.shadow ? reference_position(sampler) + 1 : coordinate_count(sampler);
  if (!(row.form & projective)) return add(size);
  add(4);
  if (size < 3) add(size + 1);
}

class ArgumentReader {
 public:
  explicit ArgumentReader(std::span<const ir::Value> arguments) : rest_(arguments) {}

  bool at_end() const { return rest_.empty(); }
  std::span<const ir::Value> take(uint32_t count) {
    const std::span<const ir::Value> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  ir::Value take_one() { return take(1)[0]; }
  template <class V>
  void take_into(std::array<V, 3>& values, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) values[i] = V(take_one());
  }

 private:
  std::span<const ir::Value> rest_;
};

void set_position(ir::TextureRequest& request, BasicType sampler, std::span<const ir::Value> position,
                  bool is_projective) {
  const auto component = [&](uint32_t index) -> ir::Value {
    return is_projective ? Float(position[index]) * (1.0f / Float(position.back())) : position[index];
  };
  for (uint32_t i = 0; i < coordinate_count(sampler); ++i) request.coordinates[i] = component(i);
  if (sampler.shadow) request.reference = Float(component(reference_position(sampler)));
}

// `arguments` starts after the sampler.
ir::TextureRequest make_request(const BuiltInFunction& function, ArgumentReader arguments, Stage stage) {
  const TextureRow& row = rows[function.row];
  const BasicType sampler = function.parameters()[0].type;
  ir::TextureRequest request = {.op = row.op, .target = texture_target(sampler), .kind = texel_kind(sampler)};
  if (row.op == TextureOp::size) {
    if (has_levels(sampler)) request.lod = arguments.take_one();
    return request;
  }
  request.shadow = sampler.shadow;
  request.is_scalar = sampler.shadow && function.result.is_scalar();
  set_position(request, sampler, arguments.take(function.parameters()[1].type.rows), row.form & projective);
  if (sampler.dimension == Dimension::multisample) request.sample = Int(arguments.take_one());
  if (row.op == TextureOp::lod || (row.op == TextureOp::fetch && has_levels(sampler))) {
    request.lod = arguments.take_one();
  }
  if (row.op == TextureOp::grad) {
    arguments.take_into(request.gradient_x, axis_count(sampler));
    arguments.take_into(request.gradient_y, axis_count(sampler));
  }
  if (row.form & offset) arguments.take_into(request.offsets, axis_count(sampler));
  if (!arguments.at_end()) {
    request.op = TextureOp::bias;
    request.lod = arguments.take_one();
  }
  // Only fragments have derivatives. Elsewhere the level of detail is zero (GLSL 3.30, 8.7).
  if (row.op == TextureOp::sample && stage != Stage::fragment) {
    request.op = TextureOp::lod;
    request.lod = Float(0);
  }
  return request;
}

ir::Words texture_in_slot(ir::TextureRequest request, uint64_t slot) {
  request.sampler = static_cast<uint16_t>(slot);
  return ir::texture(request);
}

// A request names one slot. A sampler that is not yet a constant gets a branch for each slot that it may be, of which
// unrolling usually leaves one.
ir::Words texture_in_any_slot(const ir::TextureRequest& request, Int sampler, std::span<const uint32_t> slots) {
  std::array<ir::Variable<ir::UInt>, 4> texel;
  for (ir::Variable<ir::UInt>& word : texel) word = ir::Variable<ir::UInt>(0U);
  for (const uint32_t slot : slots) {
    ir::if_then(sampler == slot, [&] {
      const ir::Words words = texture_in_slot(request, slot);
      for (size_t i = 0; i < words.size(); ++i) texel[i].set(words[i]);
    });
  }
  return {texel[0].get(), texel[1].get(), texel[2].get(), texel[3].get()};
}

}  // namespace

std::vector<BuiltInFunction> find_texture_functions(std::string_view name, const Language& language, Stage stage) {
  std::vector<BuiltInFunction> overloads;
  const TextureRow* row = std::ranges::find(rows, name, &TextureRow::name);
  if (row == std::end(rows) || !language.has(row->availability)) return overloads;
  if (row->op == TextureOp::lod && stage == Stage::fragment && !language.has(lod_in_fragments)) {
    return overloads;
  }
  for_each_bit(row->samplers, [&](unsigned bit) {
    const SamplerShape& shape = sampler_shapes[bit];
    for (const Scalar scalar : {Scalar::float32, Scalar::int32, Scalar::uint32}) {
      add_overloads(*row, sampler_type(scalar, shape.dimension, shape.layered, shape.shadow), stage, overloads);
      if (shape.shadow || (row->form & old_style)) break;
    }
  });
  return overloads;
}

std::vector<ir::Value> emit_texture_function(const BuiltInFunction& function, std::span<const ir::Value> arguments,
                                             const StageStorage& storage) {
  const ir::TextureRequest request = make_request(function, ArgumentReader(arguments.subspan(1)), storage.stage());
  const std::optional<uint64_t> slot = ir::constant_bits(arguments[0]);
  const ir::Words words =
      slot ? texture_in_slot(request, *slot)
           : texture_in_any_slot(request, Int(arguments[0]), storage.sampler_slots(function.parameters()[0].type));

  std::vector<ir::Value> result(words.begin(), words.begin() + function.result.rows);
  if (function.result.is_floating()) std::ranges::transform(result, result.begin(), ir::bit_cast<Float>);
  return result;
}

}  // namespace tessera::shader::glsl
