#include <algorithm>
#include <optional>
#include <string>

#include "base/arithmetic.h"
#include "shader/builtins/lookups.h"
#include "shader/glsl/features.h"
#include "shader/glsl/library/function_families.h"
#include "shader/sampler_target.h"

namespace tessera::shader::glsl {
namespace {

using builtins::coordinate_count;
using builtins::has_levels;
using ir::TextureOp;
using enum Extension;

// Each sampler type, whatever its texels, has a bit in a row's set. The types need no availability of their own: a
// shader that cannot declare one cannot call an overload that takes it.
constexpr uint32_t shape_bit(Dimension dimension) { return 1U << 4 * static_cast<uint32_t>(dimension); }
constexpr uint32_t layered(uint32_t samplers) { return samplers << 2; }
constexpr uint32_t shadow(uint32_t samplers) { return samplers << 1; }
constexpr BasicType sampler_of_bit(unsigned bit, Scalar scalar) {
  return sampler_type(scalar, static_cast<Dimension>(bit >> 2), bit & 2, bit & 1);
}

constexpr uint32_t d1 = shape_bit(Dimension::d1);
constexpr uint32_t d2 = shape_bit(Dimension::d2);
constexpr uint32_t d3 = shape_bit(Dimension::d3);
constexpr uint32_t cube = shape_bit(Dimension::cube);
constexpr uint32_t rect = shape_bit(Dimension::rectangle);
constexpr uint32_t d1_array = layered(d1);
constexpr uint32_t d2_array = layered(d2);
constexpr uint32_t cube_array = layered(cube);
constexpr uint32_t buffer = shape_bit(Dimension::buffer);
constexpr uint32_t external = shape_bit(Dimension::external);
constexpr uint32_t multisample = shape_bit(Dimension::multisample) | layered(shape_bit(Dimension::multisample));

constexpr uint32_t and_shadow(uint32_t samplers) { return samplers | shadow(samplers); }

constexpr uint32_t plain = and_shadow(d1 | d2) | d3;
constexpr uint32_t rects = and_shadow(rect);
constexpr uint32_t arrays = and_shadow(d1_array) | d2_array;
constexpr uint32_t mipmapped = plain | and_shadow(d1_array | d2_array | cube | cube_array);
constexpr uint32_t fetched = d1 | d2 | d3 | rect | d1_array | d2_array;
constexpr uint32_t gathered = d2 | d2_array | rect;

// How a function differs from the plain form of its operation.
constexpr uint8_t projective = 1;
constexpr uint8_t offset = 2;
constexpr uint8_t computed_offset = 4;
constexpr uint8_t four_offsets = 8;
constexpr uint8_t component = 16;
constexpr uint8_t any_offset = offset | computed_offset | four_offsets;

struct Row {
  std::string_view name;
  TextureOp op;
  uint32_t samplers;
  uint8_t form = 0;
  Availability availability = since(130, 300);
};

constexpr Availability cube_arrays = {never, arb_texture_cube_map_array};  // Before GLSL 1.30 too.
constexpr Availability shadow_lod = {never, ext_texture_shadow_lod};
constexpr Availability first_gathers = since(400, 310, arb_texture_gather | arb_gpu_shader5);
constexpr Availability later_gathers = since(400, 310, arb_gpu_shader5);
constexpr Availability computed_gathers = features::shader5;

// Where two rows give one overload, the first counts.
// clang-format off
constexpr Row rows[] = {
    {"textureSize",           TextureOp::size,   mipmapped | rects | buffer | multisample | external},
    {"texelFetch",            TextureOp::fetch,  fetched | buffer | multisample | external},
    {"texelFetchOffset",      TextureOp::fetch,  fetched, offset},
    {"texture",               TextureOp::sample, mipmapped | rects | external},
    {"textureOffset",         TextureOp::sample, plain | rects | arrays, offset},
    {"textureOffset",         TextureOp::sample, shadow(d2_array), offset, {130, ext_texture_shadow_lod}},
    {"textureProj",           TextureOp::sample, plain | rects | external, projective},
    {"textureProjOffset",     TextureOp::sample, plain | rects, projective | offset},
    {"textureLod",            TextureOp::lod,    plain | arrays | cube | cube_array},
    {"textureLod",            TextureOp::lod,    shadow(d2_array | cube | cube_array), 0, shadow_lod},
    {"textureLodOffset",      TextureOp::lod,    plain | arrays, offset},
    {"textureLodOffset",      TextureOp::lod,    shadow(d2_array), offset, shadow_lod},
    {"textureProjLod",        TextureOp::lod,    plain, projective},
    {"textureProjLodOffset",  TextureOp::lod,    plain, projective | offset},
    {"textureGrad",           TextureOp::grad,   (mipmapped & ~shadow(cube_array)) | rects},
    {"textureGradOffset",     TextureOp::grad,   plain | rects | arrays | shadow(d2_array), offset},
    {"textureProjGrad",       TextureOp::grad,   plain | rects, projective},
    {"textureProjGradOffset", TextureOp::grad,   plain | rects, projective | offset},

    {"textureSize", TextureOp::size,   and_shadow(cube_array), 0, cube_arrays},
    {"texture",     TextureOp::sample, and_shadow(cube_array), 0, cube_arrays},
    {"textureLod",  TextureOp::lod,    cube_array,             0, cube_arrays},
    {"textureGrad", TextureOp::grad,   cube_array,             0, cube_arrays},

    {"textureQueryLod",    TextureOp::query_lod, mipmapped,   0, {400, arb_texture_query_lod}},
    {"textureQueryLOD",    TextureOp::query_lod, mipmapped,   0, {never, arb_texture_query_lod | ext_texture_query_lod}},
    {"textureQueryLevels", TextureOp::levels,    mipmapped,   0, {430, arb_texture_query_levels}},
    {"textureSamples",     TextureOp::samples,   multisample, 0, {450, arb_shader_texture_image_samples}},

    {"texture4",             TextureOp::gather, d2,                                       0,                           {never, amd_texture_texture4}},
    {"textureGather",        TextureOp::gather, d2 | d2_array | cube | cube_array,        0,                           first_gathers},
    {"textureGather",        TextureOp::gather, and_shadow(gathered | cube | cube_array), 0,                           later_gathers},
    {"textureGather",        TextureOp::gather, gathered | cube | cube_array,             component,                   later_gathers},
    {"textureGatherOffset",  TextureOp::gather, and_shadow(gathered),                     computed_offset,             computed_gathers},
    {"textureGatherOffset",  TextureOp::gather, gathered,                                 computed_offset | component, computed_gathers},
    {"textureGatherOffset",  TextureOp::gather, d2 | d2_array,                            offset,                      first_gathers},
    {"textureGatherOffset",  TextureOp::gather, and_shadow(gathered),                     offset,                      later_gathers},
    {"textureGatherOffset",  TextureOp::gather, gathered,                                 offset | component,          later_gathers},
    {"textureGatherOffsets", TextureOp::gather, and_shadow(gathered),                     four_offsets,                computed_gathers},
    {"textureGatherOffsets", TextureOp::gather, gathered,                                 four_offsets | component,    computed_gathers},
};
// clang-format on

// ---- Overloads ----

// The reference of a one-dimensional shadow lookup is its third component, with the second unused.
uint32_t reference_position(BasicType sampler) { return std::max(coordinate_count(sampler), 2U); }

bool has_position(TextureOp op) { return op != TextureOp::size && op != TextureOp::levels && op != TextureOp::samples; }
bool compares(TextureOp op, BasicType sampler) {
  return sampler.shadow && has_position(op) && op != TextureOp::query_lod;
}
bool has_separate_reference(TextureOp op, BasicType sampler) {
  return compares(op, sampler) && (op == TextureOp::gather || coordinate_count(sampler) == 4);
}
bool has_lod(TextureOp op, BasicType sampler) {
  return op == TextureOp::lod || ((op == TextureOp::fetch || op == TextureOp::size) && has_levels(sampler));
}

BasicType result_type(TextureOp op, BasicType sampler) {
  if (op == TextureOp::size) return vector_type(Scalar::int32, builtins::extent_count(sampler));
  if (op == TextureOp::query_lod) return vector_type(Scalar::float32, 2);
  if (!has_position(op)) return int_type;
  return sampler.shadow && op != TextureOp::gather ? float_type : vector_type(sampler.scalar, 4);
}

Demand offset_demand(const Row& row) {
  if (row.form & computed_offset) return Demand::none;
  if (row.form & four_offsets) return Demand::gather_offsets;
  return row.op == TextureOp::gather ? Demand::gather_offset : Demand::texel_offset;
}

BuiltInFunction make_overload(const Row& row, BasicType sampler, uint32_t position_size) {
  BuiltInFunction function = {.result = result_type(row.op, sampler), .family = Family::texture};
  function.row = static_cast<uint16_t>(&row - rows);
  const bool is_fetch = row.op == TextureOp::fetch;
  function.add_parameter({sampler});
  if (has_position(row.op)) {
    function.add_parameter({vector_type(is_fetch ? Scalar::int32 : Scalar::float32, position_size)});
  }
  if (has_separate_reference(row.op, sampler)) function.add_parameter({float_type});
  if (is_fetch && sampler.dimension == Dimension::multisample) function.add_parameter({int_type});
  if (has_lod(row.op, sampler)) function.add_parameter({row.op == TextureOp::lod ? float_type : int_type});
  if (row.op == TextureOp::grad) {
    function.add_parameter({vector_type(Scalar::float32, axis_count(sampler))});
    function.add_parameter({vector_type(Scalar::float32, axis_count(sampler))});
  }
  if (row.form & any_offset)
    function.add_parameter({vector_type(Scalar::int32, axis_count(sampler)), offset_demand(row)});
  if (row.form & component) function.add_parameter({int_type, Demand::gather_component});
  return function;
}

class OverloadList {
 public:
  OverloadList(const Language& language, Stage stage, Overloads& overloads)
      : language_(language), stage_(stage), overloads_(overloads) {}

  void add(const Row& row, uint32_t samplers, bool has_integer_texels) {
    if (row.op == TextureOp::query_lod && stage_ != Stage::fragment) return;
    earlier_count_ = overloads_.size();
    for_each_bit(row.samplers & samplers, [&](unsigned bit) {
      for (const Scalar scalar : {Scalar::float32, Scalar::int32, Scalar::uint32}) {
        const BasicType sampler = sampler_of_bit(bit, scalar);
        add_sampler(row, sampler);
        if (sampler.shadow || sampler.dimension == Dimension::external || !has_integer_texels) break;
      }
    });
  }

 private:
  void add_sampler(const Row& row, BasicType sampler) {
    const bool holds_reference = compares(row.op, sampler) && !has_separate_reference(row.op, sampler);
    const uint32_t size = row.op == TextureOp::query_lod ? axis_count(sampler)
                          : holds_reference              ? reference_position(sampler) + 1
                                                         : coordinate_count(sampler);
    if (!(row.form & projective)) return add_with_bias(row, sampler, size);
    add_with_bias(row, sampler, 4);
    if (size < 3) add_with_bias(row, sampler, size + 1);
  }

  void add_with_bias(const Row& row, BasicType sampler, uint32_t position_size) {
    BuiltInFunction function = make_overload(row, sampler, position_size);
    add_once(function);
    const bool is_layered_shadow = sampler.shadow && sampler.layered && sampler.dimension != Dimension::d1;
    if (row.op != TextureOp::sample || stage_ != Stage::fragment || !has_levels(sampler)) return;
    if (is_layered_shadow && !language_.has(shadow_lod)) return;
    function.add_parameter({float_type});
    add_once(function);
  }

  void add_once(const BuiltInFunction& function) {
    const auto is_same = [&](const BuiltInFunction& other) {
      return std::ranges::equal(other.parameters(), function.parameters(), {}, &BuiltInParameter::type,
                                &BuiltInParameter::type);
    };
    if (std::ranges::none_of(std::span(overloads_).first(earlier_count_), is_same)) overloads_.push_back(function);
  }

  const Language& language_;
  Stage stage_;
  Overloads& overloads_;
  size_t earlier_count_ = 0;  // The overloads that came from other rows.
};

// ---- The names before GLSL 1.30 ----

// Such a name is a row's, with the sampler's shape spliced in and perhaps a vendor's suffix: "texture2DProjGradARB".
// "shadow" may stand for "texture".
struct OldName {
  std::string name;  // The row's.
  uint32_t samplers;
  std::string_view suffix;
};

// The longer of two that start alike comes first.
constexpr std::pair<std::string_view, uint32_t> shape_names[] = {
    {"1DArray", d1_array}, {"2DArray", d2_array}, {"2DRect", rect}, {"1D", d1}, {"2D", d2 | external}, {"3D", d3},
    {"Cube", cube},        {"Buffer", buffer},
};

std::optional<OldName> parse_old_name(std::string_view name) {
  if (!name.starts_with("tex") && !name.starts_with("shadow")) return std::nullopt;
  const std::string_view suffix = name.ends_with("ARB") || name.ends_with("EXT") ? name.substr(name.size() - 3) : "";
  name.remove_suffix(suffix.size());
  for (const auto& [shape, samplers] : shape_names) {
    const size_t position = name.find(shape);
    if (position == std::string_view::npos) continue;
    const std::string_view stem = name.substr(0, position);
    const std::string rest(name.substr(position + shape.size()));
    if (stem == "shadow") return OldName{"texture" + rest, shadow(samplers), suffix};
    if (stem == "texture" || stem == "texelFetch" || stem == "textureSize") {
      return OldName{std::string(stem) + rest, samplers, suffix};
    }
  }
  return std::nullopt;
}

constexpr uint16_t op_bit(TextureOp op) { return static_cast<uint16_t>(1 << static_cast<unsigned>(op)); }
constexpr uint16_t implicit_lod = op_bit(TextureOp::sample);
constexpr uint16_t explicit_lod = op_bit(TextureOp::lod);
constexpr uint16_t gradients = op_bit(TextureOp::grad);
constexpr uint16_t unfiltered = op_bit(TextureOp::fetch) | op_bit(TextureOp::size);

// Which of those names exist. Only the first of these has offsets and integer texels.
struct OldFamily {
  std::string_view suffix;
  uint16_t ops;
  uint32_t samplers;
  Availability availability;
};

// clang-format off
constexpr OldFamily old_families[] = {
    {"",    implicit_lod | explicit_lod | gradients | unfiltered, ~external, {never, ext_gpu_shader4}},
    {"",    implicit_lod | explicit_lod, plain | cube,                    before(420, 0, arb_compatibility)},
    {"",    implicit_lod | explicit_lod, d2 | cube,                       before(0, 300)},
    {"",    implicit_lod | explicit_lod, d3,                              {never, oes_texture_3d}},
    {"",    implicit_lod | explicit_lod, and_shadow(d1_array | d2_array), {never, ext_texture_array}},
    {"",    implicit_lod,                rects,                           {140, arb_texture_rectangle}},
    {"",    implicit_lod,                external,                        {never, oes_egl_image_external}},
    {"ARB", gradients,                   plain | cube | rects,            {never, arb_shader_texture_lod}},
    {"EXT", explicit_lod | gradients,    d2 | cube,                       {never, ext_shader_texture_lod}},
    {"EXT", implicit_lod,                shadow(d2),                      {never, ext_shadow_samplers}},
};
// clang-format on

constexpr Availability old_lod_in_fragments = {130, arb_shader_texture_lod | ext_gpu_shader4};

void find_old_functions(const OldName& old, const Language& language, Stage stage, Overloads& overloads) {
  const Row* row = std::ranges::find(rows, old.name, &Row::name);
  if (row == std::end(rows)) return;
  const bool lacks_lod = stage == Stage::fragment && old.suffix.empty() && !language.has(old_lod_in_fragments);
  if (row->op == TextureOp::lod && lacks_lod) return;
  OverloadList list(language, stage, overloads);
  for (const OldFamily& family : old_families) {
    const bool is_first = &family == old_families;
    if (family.suffix != old.suffix || !(family.ops & op_bit(row->op)) || !language.has(family.availability)) continue;
    if (!is_first && (row->form & offset)) continue;
    for (const Row* same = row; same != std::end(rows) && same->name == row->name; ++same) {
      if (same->availability.since != never) list.add(*same, old.samplers & family.samplers, is_first);
    }
  }
  // On the desktop, these shadow lookups give a vector.
  for (BuiltInFunction& function : overloads) {
    if (function.result == float_type && !language.is_es) function.result = vector_type(Scalar::float32, 4);
  }
}

}  // namespace

void find_texture_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads) {
  if (const std::optional<OldName> old = parse_old_name(name))
    return find_old_functions(*old, language, stage, overloads);
  OverloadList list(language, stage, overloads);
  for (const Row& row : rows) {
    if (row.name == name && language.has(row.availability)) list.add(row, row.samplers, /*has_integer_texels=*/true);
  }
}

Overloads find_removed_es_lookups(std::string_view name, Stage stage) {
  Overloads overloads;
  if (const std::optional<OldName> old = parse_old_name(name)) {
    find_old_functions(*old, {100, oes_texture_3d, /*is_es=*/true}, stage, overloads);
  }
  return overloads;
}

Values emit_texture_function(const CallSite& site) {
  const Row& row = rows[site.function.row];
  const BasicType sampler = site.arguments[0].type;
  size_t next = 0;
  const auto take = [&] { return site.arguments[next++].components; };

  builtins::Lookup lookup = {row.op, site.function.result, sampler, ir::Int(take()[0])};
  if (has_position(row.op)) lookup.position = take();
  if (row.form & projective) lookup.divisor = ir::Float(lookup.position.back());
  if (compares(row.op, sampler)) {
    const bool is_separate = has_separate_reference(row.op, sampler);
    lookup.reference = ir::Float(is_separate ? take()[0] : lookup.position[reference_position(sampler)]);
  }
  if (row.op == TextureOp::fetch && sampler.dimension == Dimension::multisample) lookup.sample = ir::Int(take()[0]);
  if (has_lod(row.op, sampler)) lookup.lod = take()[0];
  if (row.op == TextureOp::grad) {
    lookup.gradient_x = take();
    lookup.gradient_y = take();
  }
  if (row.form & any_offset) lookup.offsets = take();
  if (row.form & component) lookup.component = static_cast<uint8_t>(ir::constant_bits(take()[0]).value_or(0));
  if (next < site.function.parameter_count) {
    lookup.op = TextureOp::bias;
    lookup.lod = take()[0];
  }
  return builtins::look_up(lookup, *site.storage);
}

}  // namespace tessera::shader::glsl
