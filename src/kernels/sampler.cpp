#include "kernels/sampler.h"

#include <limits>

#include "base/check.h"
#include "kernels/cube_map.h"
#include "kernels/level_filter.h"
#include "kernels/texel_fetch.h"

namespace tessera::kernels {

using namespace ir;

namespace {

static_assert(lod_fraction_bits == TexelMixer::weight_bits, "the fraction of a level of detail is used as a weight");

UInt one_of(TexelKind kind) { return kind == TexelKind::floating ? std::bit_cast<uint32_t>(1.0f) : 1; }

Words swizzle(const Words& channels, const Swizzles& swizzles, TexelKind kind) {
  const UInt sources[] = {channels[0], channels[1], channels[2], channels[3], 0, one_of(kind)};
  Words result;
  for (uint32_t channel = 0; channel < 4; ++channel) result[channel] = sources[static_cast<uint8_t>(swizzles[channel])];
  return result;
}

// A scalar comparison gives its result even where the depth texture mode would put that in alpha alone.
const Swizzles& swizzles_for(const TextureRequest& request, const SamplerKey& key) {
  constexpr Swizzles alpha_alone{Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::red};
  return request.is_scalar && key.swizzles == alpha_alone ? identity_swizzles : key.swizzles;
}

TexelName fetched_texel(const TextureRequest& request) {
  TexelName name{.level = Int(request.lod), .sample = request.sample};
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const Int index(request.coordinates[axis]);
    const bool is_moved = axis < target_info(request.target).dimensions && request.offsets[axis].has_value();
    name.indices[axis] = is_moved ? index + request.offsets[axis] : index;
  }
  return name;
}

// A lookup that takes floating-point coordinates.
class Lookup {
 public:
  Lookup(const Texture& texture, const TextureRequest& request)
      : texture_(texture),
        key_(texture.key),
        request_(request),
        mixer_(key_, request.shadow && key_.compares ? request.reference : Float(), request.op == TextureOp::gather) {
    for (uint32_t axis = 0; axis < texture.shape.coordinate_count(); ++axis) {
      // Lookups at steps along one axis then share the work on the others.
      coordinates_[axis] = without_added_zero(Float(request.coordinates[axis]));
    }
  }

  Words run(bool may_branch) const {
    TexturePoint point = find_point();
    point.may_branch = may_branch;
    if (request_.op == TextureOp::lod) return filter(point, to_fixed(Float(request_.lod), lod_limit) + bias());
    if (key_.anisotropic) return filter_anisotropically(point);
    return filter(point, lod_of(squared_footprint()));
  }

  // One channel of each texel that a linear filter would mix in the base level (GL 4.6 core, 11.1.3.5).
  Words gather() const {
    const std::array<Sample, 4> texels = gather_level(texture_, mixer_, find_point(), 0);
    const auto wanted = [&](const Sample& texel) {
      const Words channels = mixer_.channels(texel);
      return request_.shadow ? channels[0] : swizzle(channels, key_.swizzles, request_.kind)[request_.gather_component];
    };
    return {wanted(texels[2]), wanted(texels[3]), wanted(texels[1]), wanted(texels[0])};
  }

  // The level that would be used, and the level of detail before it is clamped (GLSL 4.60, 8.9.1).
  Words query_lod() const {
    const Int lod = key_.anisotropic ? plan_probes().lod : lod_of(squared_footprint());
    Int level = key_.mip_filter == MipFilter::none ? 0 : clamp_to_levels(lod);
    if (key_.mip_filter == MipFilter::nearest) level = nearest_level(level) << lod_fraction_bits;
    return as_words({to_float(level) * (1.0f / lod_one), to_float(lod) * (1.0f / lod_one), 0, 0});
  }

 private:
  // Anisotropic filtering averages these, along the longer side of the footprint (EXT_texture_filter_anisotropic).
  struct Probes {
    Float count;
    Int lod;
    std::array<Float, 2> line;  // The change in the coordinates from one end to the other.
  };

  TexturePoint find_point() const {
    const TargetInfo& shape = texture_.shape;
    TexturePoint point{.coordinates = coordinates_};
    for (uint32_t axis = 0; axis < shape.dimensions; ++axis) {
      const Int offset = request_.offsets[axis];
      if (offset.has_value() && constant_bits(offset) != uint64_t{0}) point.offsets[axis] = offset;
    }
    if (shape.is_array) {
      const Float layer = Float(request_.coordinates[shape.coordinate_count()]) + 0.5f;
      point.layer = to_int_in_range(clamp(layer, 0.0f, to_float(texture_.length() - 1)));
    }
    if (shape.is_cube) {
      const FacePoint projected = project_onto_cube(coordinates_);
      point.coordinates = {projected.s, projected.t};
      point.face = projected.face;
      point.layer = shape.is_array ? point.layer * cube_faces + point.face : point.face;
    }
    return point;
  }

  // The squared length, in texels of the base level, of a change in the coordinates.
  Float squared_length(const Direction& change) const {
    const Level base = texture_.level(0);
    if (texture_.shape.is_cube) {
      return squared_face_distance(coordinates_, change) * to_float(base.size[0] * base.size[0]);
    }
    Float sum;
    for (uint32_t axis = 0; axis < texture_.shape.dimensions; ++axis) {
      const bool is_in_texels = texture_.target == TextureTarget::rectangle;
      const Float texels = is_in_texels ? change[axis] : change[axis] * to_float(base.size[axis]);
      sum = axis == 0 ? texels * texels : fma(texels, texels, sum);
    }
    return sum;
  }

  // The change from lane 0 of each quad: along x in its even lanes, and along y in its odd ones.
  Direction quad_changes() const {
    Direction change;
    for (uint32_t axis = 0; axis < texture_.shape.coordinate_count(); ++axis) {
      change[axis] = quad_swizzle(coordinates_[axis], 1, 2, 1, 2) - quad_broadcast(coordinates_[axis], 0);
    }
    return change;
  }

  // The square of the scale factor.
  Float squared_footprint() const {
    if (request_.op == TextureOp::grad) {
      return max(squared_length(request_.gradient_x), squared_length(request_.gradient_y));
    }
    const Float both = squared_length(quad_changes());
    return max(quad_broadcast(both, 0), quad_broadcast(both, 1));
  }

  static Int to_fixed(Float lod, float limit) { return round_to_int_in_range(clamp(lod, -limit, limit) * lod_one); }

  Int bias() const {
    const Int of_sampler = texture_.field<Int>(offsetof(TextureDescriptor, lod_bias));
    constexpr auto limit = static_cast<int32_t>(max_lod_bias * lod_one);
    const Int of_shader = request_.op == TextureOp::bias ? to_fixed(Float(request_.lod), lod_limit) : 0;
    return clamp(of_sampler + of_shader, -limit, limit);
  }

  // A float's bits are its base-2 logarithm in fixed point: exact at powers of two, and straight in between. Of a
  // square, that is within 0.043 of the level of detail.
  Int lod_of(Float squared_footprint) const {
    constexpr int32_t dropped_bits = 24 - lod_fraction_bits;
    constexpr int32_t origin = std::bit_cast<int32_t>(1.0f) - (1 << (dropped_bits - 1));
    const Int bits = bits_of_number(max(squared_footprint, std::numeric_limits<float>::min()));
    return (bits + (bias() * (1 << dropped_bits) - origin)) >> dropped_bits;
  }

  Sample filter_first_level(const TexturePoint& point, Int level, Mask is_minified) const {
    const auto filtered = [&](Filter filter) { return filter_level(texture_, mixer_, point, level, filter); };
    if (key_.min_filter == key_.mag_filter) return filtered(key_.min_filter);
    const SampleVariable result(mixer_.zero());
    if_else(
        is_minified, [&] { result.set(filtered(key_.min_filter)); }, [&] { result.set(filtered(key_.mag_filter)); });
    return result.get();
  }

  Int min_lod() const { return texture_.field<Int>(offsetof(TextureDescriptor, min_lod)); }
  Int max_lod() const { return texture_.field<Int>(offsetof(TextureDescriptor, max_lod)); }

  Int clamp_to_levels(Int lod) const {
    const Int coarsest = texture_.last_level() << lod_fraction_bits;
    return clamp(lod, clamp(min_lod(), 0, coarsest), clamp(max_lod(), 0, coarsest));
  }

  static Int nearest_level(Int lod) { return (lod + (lod_one / 2 - 1)) >> lod_fraction_bits; }

  // `lod` is biased, but not yet clamped. With one level and one filter nothing uses it, and its code is dropped.
  Words filter(const TexturePoint& point, Int lod) const {
    const Mask is_minified = clamp(lod, min_lod(), max_lod()) > 0;
    if (key_.mip_filter == MipFilter::none) return mixer_.channels(filter_first_level(point, 0, is_minified));

    const Int clamped = clamp_to_levels(lod);
    if (key_.mip_filter == MipFilter::nearest) {
      return mixer_.channels(filter_first_level(point, nearest_level(clamped), is_minified));
    }

    const Int level = clamped >> lod_fraction_bits;
    const Sample finer = filter_first_level(point, level, is_minified);
    const SampleVariable result(finer);
    if_then((clamped & (lod_one - 1)) != 0, [&] {
      const Int next = min(level + 1, texture_.last_level());
      const Sample coarser = filter_level(texture_, mixer_, point, next, key_.min_filter);
      result.set(mixer_.mix(finer, coarser, mixer_.weight_from_bits(clamped)));
    });
    return mixer_.channels(result.get());
  }

  Direction gradient(uint32_t screen_axis) const {
    if (request_.op == TextureOp::grad) return screen_axis == 0 ? request_.gradient_x : request_.gradient_y;
    const Direction change = quad_changes();
    return {quad_broadcast(change[0], screen_axis), quad_broadcast(change[1], screen_axis)};
  }

  Probes plan_probes() const {
    const Direction along_x = gradient(0);
    const Direction along_y = gradient(1);
    const Float x_squared = squared_length(along_x);
    const Float y_squared = squared_length(along_y);
    const Float longer_squared = max(x_squared, y_squared);
    // Probes less than a texel apart add nothing, and neither does a second for a footprint that is almost round.
    constexpr float tolerance = 0.125f;
    const Float ratio = sqrt(longer_squared / max(min(x_squared, y_squared), 1.0f));
    const Float count =
        ceil(clamp(ratio - tolerance, 1.0f, texture_.field<Float>(offsetof(TextureDescriptor, anisotropy))));
    const auto longer = [&](uint32_t axis) { return select(x_squared > y_squared, along_x[axis], along_y[axis]); };
    return {count, lod_of(longer_squared / (count * count)), {longer(0), longer(1)}};
  }

  Words filter_anisotropically(const TexturePoint& centre) const {
    const Probes probes = plan_probes();
    std::array<Variable<Float>, 4> sums;
    for (Variable<Float>& sum : sums) sum = Variable<Float>(0);
    for_range(0, to_int_in_range(probes.count), [&](Int probe) {
      const Float distance = (to_float(probe) + 0.5f) / probes.count - 0.5f;
      TexturePoint point = centre;
      for (uint32_t axis = 0; axis < 2; ++axis) {
        point.coordinates[axis] = fma(probes.line[axis], distance, centre.coordinates[axis]);
      }
      const Color color = as_color(filter(point, probes.lod));
      for (uint32_t channel = 0; channel < 4; ++channel) sums[channel].set(sums[channel].get() + color[channel]);
    });
    const auto mean = [&](uint32_t channel) { return sums[channel].get() / probes.count; };
    return as_words({mean(0), mean(1), mean(2), mean(3)});
  }

  const Texture& texture_;
  const SamplerKey& key_;
  const TextureRequest& request_;
  TexelMixer mixer_;
  Direction coordinates_;
};

// The texel of an incomplete texture is (0, 0, 0, 1), and its sizes are zero.
Words sample_incomplete(const TextureRequest& request) {
  const UInt one = one_of(request.kind);
  if (request.op != TextureOp::gather) return {0, 0, 0, request.op == TextureOp::size ? 0 : one};
  const UInt channel = request.gather_component == alpha ? one : 0;
  return {channel, channel, channel, channel};
}

}  // namespace

Words sample(const SamplerKey& bound, Pointer descriptor, const TextureRequest& request, bool may_branch) {
  if (bound.format == Format::none) return sample_incomplete(request);
  SamplerKey key = bound;
  if (key.skips_srgb_decoding && request.op != TextureOp::fetch) key.format = linear_twin(key.format);
  const Texture texture(key, descriptor, request.target);
  switch (request.op) {
    case TextureOp::size: return query_size(texture, Int(request.lod));
    case TextureOp::levels: return {texture.field<UInt>(offsetof(TextureDescriptor, level_count)), 0, 0, 0};
    case TextureOp::samples: return query_samples(texture);
    case TextureOp::fetch: return swizzle(fetch_texel(texture, fetched_texel(request)), key.swizzles, request.kind);
    case TextureOp::sample:
    case TextureOp::bias:
    case TextureOp::lod:
    case TextureOp::grad:
      return swizzle(Lookup(texture, request).run(may_branch), swizzles_for(request, key), request.kind);
    case TextureOp::gather: return Lookup(texture, request).gather();
    case TextureOp::query_lod: return Lookup(texture, request).query_lod();
  }
  unreachable();
}

}  // namespace tessera::kernels
