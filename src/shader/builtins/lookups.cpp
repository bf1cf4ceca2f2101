#include "shader/builtins/lookups.h"

#include <algorithm>

#include "base/check.h"
#include "shader/module.h"
#include "shader/sampler_target.h"

namespace tessera::shader::builtins {
namespace {

using ir::Float;
using ir::Int;
using ir::TextureOp;
using ir::UInt;

template <class V, size_t Size>
void assign(std::array<V, Size>& values, Components components) {
  for (size_t i = 0; i < std::min(components.size(), Size); ++i) values[i] = V(components[i]);
}

// A request names one slot. One that is not yet a constant gets a branch for each slot that it may be, of which
// unrolling usually leaves one.
Values access_slot(BasicType result, BasicType resource, Int slot, const StageStorage& storage,
                   FunctionRef<ir::Words(uint32_t)> access) {
  const ir::Words words = ir::with_constant(slot, storage.sampler_slots(resource), access);
  if (result.is_void()) return {};
  Values values(words.begin(), words.begin() + result.rows);
  if (result.is_floating()) std::ranges::transform(values, values.begin(), ir::bit_cast<Float>);
  return values;
}

ir::TextureRequest make_request(const Lookup& lookup, Stage stage) {
  const bool compares = lookup.reference.has_value();
  ir::TextureRequest request = {.op = lookup.op,
                                .target = texture_target(lookup.sampler),
                                .kind = texel_kind(lookup.sampler),
                                .shadow = compares,
                                .is_scalar = compares && lookup.result.is_scalar(),
                                .gather_component = lookup.component,
                                .sample = lookup.sample};
  const auto project = [&](ir::Value value) -> ir::Value {
    return lookup.divisor.has_value() ? Float(value) * (1.0f / lookup.divisor) : value;
  };
  const size_t count = std::min<size_t>(coordinate_count(lookup.sampler), lookup.position.size());
  for (size_t i = 0; i < count; ++i) request.coordinates[i] = project(lookup.position[i]);
  if (compares) request.reference = Float(project(lookup.reference));
  request.lod = lookup.lod;
  assign(request.gradient_x, lookup.gradient_x);
  assign(request.gradient_y, lookup.gradient_y);
  if (lookup.offsets.size() <= request.offsets.size()) assign(request.offsets, lookup.offsets);
  // Only fragments have derivatives. Elsewhere the level of detail is zero (GLSL 3.30, 8.7).
  if (lookup.op == TextureOp::sample && stage != Stage::fragment) {
    request.op = TextureOp::lod;
    request.lod = Float(0);
  }
  return request;
}

// Each offset chooses a footprint, of which the texel (i0, j0) is wanted: the last that a gather gives.
ir::Words gather_apart(ir::TextureRequest request, Components offsets) {
  ir::Words texels;
  for (size_t i = 0; i < texels.size(); ++i) {
    assign(request.offsets, offsets.subspan(2 * i, 2));
    texels[i] = ir::texture(request).back();
  }
  return texels;
}

ir::AtomicOp atomic_op(AtomicKind kind, Number operand) {
  using enum ir::AtomicOp;
  const bool is_real = operand.is_real();
  switch (kind) {
    case AtomicKind::add:
    case AtomicKind::subtract: return is_real ? fadd : add;
    case AtomicKind::min: return is_real ? fmin : operand.is_signed() ? smin : umin;
    case AtomicKind::max: return is_real ? fmax : operand.is_signed() ? smax : umax;
    case AtomicKind::bit_and: return bit_and;
    case AtomicKind::bit_or: return bit_or;
    case AtomicKind::bit_xor: return bit_xor;
    case AtomicKind::exchange: return exchange;
    case AtomicKind::compare_exchange: return is_real ? float_compare_exchange : compare_exchange;
  }
  unreachable();
}

}  // namespace

uint32_t coordinate_count(BasicType sampler) { return axis_count(sampler) + (sampler.layered ? 1 : 0); }

uint32_t image_coordinate_count(BasicType image) { return std::min(coordinate_count(image), 3U); }

uint32_t extent_count(BasicType type) { return coordinate_count(type) - (type.dimension == Dimension::cube ? 1 : 0); }

bool has_levels(BasicType sampler) {
  return sampler.dimension < Dimension::rectangle || sampler.dimension == Dimension::external;
}

Values look_up(const Lookup& lookup, const StageStorage& storage) {
  ir::TextureRequest request = make_request(lookup, storage.stage());
  return access_slot(lookup.result, lookup.sampler, lookup.slot, storage, [&](uint32_t slot) {
    request.sampler = static_cast<uint16_t>(slot);
    return lookup.offsets.size() > request.offsets.size() ? gather_apart(request, lookup.offsets)
                                                          : ir::texture(request);
  });
}

Values access_image(const ImageAccess& access, const StageStorage& storage) {
  ir::ImageRequest request = {.op = access.op,
                              .target = texture_target(access.image),
                              .kind = texel_kind(access.image),
                              .sample = access.sample,
                              .atomic = access.atomic};
  const size_t count = std::min<size_t>(image_coordinate_count(access.image), access.position.size());
  assign(request.coordinates, access.position.first(count));
  for (size_t i = 0; access.op == ir::ImageOp::store && i < request.texel.size(); ++i) {
    request.texel[i] = i < access.texel.size() ? ir::bit_cast<UInt>(access.texel[i]) : UInt(0);
  }
  return access_slot(access.result, access.image, access.slot, storage, [&](uint32_t slot) {
    request.image = static_cast<uint16_t>(slot);
    return ir::image(request);
  });
}

ir::Atomic make_atomic(AtomicKind kind, Number operand, ir::Value comparator) {
  ir::Atomic atomic = {atomic_op(kind, operand), ir::bit_cast<UInt>(kind == AtomicKind::subtract ? -operand : operand)};
  if (kind == AtomicKind::compare_exchange) atomic.comparator = ir::bit_cast<UInt>(comparator);
  return atomic;
}

}  // namespace tessera::shader::builtins
