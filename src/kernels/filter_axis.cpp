#include "kernels/filter_axis.h"

#include "base/check.h"

namespace tessera::kernels {

using namespace ir;

FilterAxis::FilterAxis(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, const Level& level,
                       uint32_t axis, bool finds_centres)
    : mixer_(mixer),
      key_(texture.key),
      finds_centres_(finds_centres),
      wrap_(key_.wraps[axis]),
      is_along_rows_(axis == 0),
      size_(level.size[axis]),
      last_(size_ - 1),
      offset_(point.offsets[axis]) {
  const bool is_normalized = texture.target != TextureTarget::rectangle;
  extent_ = is_normalized ? to_float(size_) : Float(1);
  unreduced_ = point.coordinates[axis];
  if (wrap_ == Wrap::mirror_clamp || wrap_ == Wrap::mirror_clamp_to_border) {
    unreduced_ = max(abs(offset_.has_value() ? unreduced_ + to_float(offset_) / extent_ : unreduced_), 0.5f / extent_);
    offset_ = {};
    wrap_ = wrap_ == Wrap::mirror_clamp ? Wrap::clamp : Wrap::clamp_to_border;
  }
  // GL_CLAMP limits the position with the offset in it (GL 4.6 compatibility, 8.14.2).
  if (wrap_ == Wrap::clamp && offset_.has_value()) {
    unreduced_ += to_float(offset_) / extent_;
    offset_ = {};
  }
  coordinate_ = reduce(unreduced_, is_normalized);
}

Tap FilterAxis::nearest() const {
  if (wrap_ == Wrap::clamp_to_edge && !offset_.has_value()) {
    return {to_int_in_range(clamp(unreduced_ * extent_, 0.0f, to_float(last_)))};
  }
  const Float texels = coordinate_ * extent_;
  // Where negative numbers cannot occur, truncation does as well as the floor.
  const bool may_truncate = !offset_.has_value() && wrap_ == Wrap::repeat;
  const Int index = add_offset(to_int_in_range(may_truncate ? texels : floor(texels)));
  return wrap_ == Wrap::clamp ? Tap{clamp(index, 0, last_)} : wrap(index);
}

Span FilterAxis::exact_span() const {
  const AxisPosition position = unwrapped_position();
  const Int index = add_offset(position.index);
  Span span{{wrap(index), wrap(index + 1)}, position.weight};
  auto& [first, second] = span.taps;
  if (wrap_ == Wrap::repeat) {
    span.is_apart = first.index == last_;
    second.index = select(span.is_apart, 0, first.index + 1);
  } else {
    span.is_apart = second.index != first.index + 1;
  }
  return span;
}

Span FilterAxis::linear() const {
  if (key_.seamless) return linear_within_face();
  if (wrap_ == Wrap::clamp_to_edge) return linear_clamped_to_edge();
  Span span = exact_span();
  if (!reaches_border(wrap_) || key_.has_border_texels) return span;
  // The border colour replaces whatever lies after the level. A pair may also start just before its row.
  const Int index = add_offset(unwrapped_position().index);
  if (is_along_rows_) span.taps[0].index = clamp(index, -1, last_);
  span.is_apart = is_along_rows_ ? Mask(false) : index == -1;
  return span;
}

AxisPosition FilterAxis::unwrapped_position() const {
  return split(fma(coordinate_, to_steps(extent_), -0.5f * steps_per_texel()));
}

Mask FilterAxis::is_between_centres(const Span& span) const {
  return mixer_.is_fixed_point() ? UInt(span.weight) != 0 : Float(span.weight) > centre_tolerance();
}

// In texels.
Float FilterAxis::centre_tolerance() const { return min(to_float(size_) * 0x1p-21f, 0x1p-9f); }

// Brings the coordinate near the texture, in a way that is the same for every level.
Float FilterAxis::reduce(Float coordinate, bool is_normalized) const {
  if (wrap_ == Wrap::repeat) return coordinate - floor(coordinate);
  if (wrap_ == Wrap::mirrored_repeat) return fma(floor(coordinate * 0.5f), -2.0f, coordinate);
  if (wrap_ == Wrap::clamp) return clamp(coordinate, 0.0f, is_normalized ? Float(1) : to_float(size_));
  // Far enough that no offset comes back, and near enough that no index overflows.
  const float limit = is_normalized ? 64 : 1 << 20;
  return clamp(coordinate, -limit, limit);
}

AxisPosition FilterAxis::split(Float position) const {
  if (mixer_.is_fixed_point()) {
    const Int fixed = round_to_int_in_range(position);
    return {fixed >> TexelMixer::weight_bits, mixer_.weight_from_bits(fixed)};
  }
  const Float whole = floor(finds_centres_ ? position + centre_tolerance() : position);
  return {to_int_in_range(whole), finds_centres_ ? max(position - whole, 0.0f) : position - whole};
}

// Clamping the position, not the indices, gives the second tap no weight wherever it would be out of range.
Span FilterAxis::linear_clamped_to_edge() const {
  Float start = -0.5f * steps_per_texel();
  if (offset_.has_value()) start += to_steps(to_float(offset_));
  const AxisPosition position =
      split(clamp(fma(unreduced_, to_steps(extent_), start), 0.0f, to_steps(to_float(last_))));
  return {.taps = {Tap{position.index}, Tap{min(position.index + 1, last_)}},
          .weight = position.weight,
          .is_apart = mixer_.is_always_finite() ? Mask(false) : position.index == last_};
}

// At the edges of a face, any texels will do: another filter, across the faces, replaces their mean.
Span FilterAxis::linear_within_face() const {
  const AxisPosition position = unwrapped_position();
  const Tap any_texel{Int(min(UInt(position.index), UInt(last_)))};
  return {.taps = {any_texel, any_texel}, .weight = position.weight};
}

// An offset may carry the index across several periods of a small level.
Int FilterAxis::add_offset(Int index) const {
  if (!offset_.has_value()) return index;
  const Int moved = index + offset_;
  if (wrap_ != Wrap::repeat && wrap_ != Wrap::mirrored_repeat) return moved;
  const Int period = wrap_ == Wrap::repeat ? size_ : size_ * 2;
  return moved - period * to_int_in_range(floor((to_float(moved) + 0.5f) * (Float(1) / to_float(period))));
}

// For the periodic modes, the index is at most one texel outside the first period.
Tap FilterAxis::wrap(Int index) const {
  const Int last_if_outside = Int(min(UInt(index), UInt(last_)));
  const Int unmirrored = max(index, ~index);
  switch (wrap_) {
    case Wrap::repeat: return {last_if_outside};
    case Wrap::mirrored_repeat: return {max(min(unmirrored, size_ + last_ - unmirrored), 0)};
    case Wrap::clamp_to_edge: return {clamp(index, 0, last_)};
    case Wrap::mirror_clamp_to_edge: return {min(unmirrored, last_)};
    case Wrap::clamp_to_border:
    case Wrap::clamp:
      return key_.has_border_texels ? Tap{clamp(index, -1, size_)} : Tap{last_if_outside, last_if_outside != index};
    case Wrap::mirror_clamp_to_border:
    case Wrap::mirror_clamp: break;  // The constructor has turned them into the two above.
  }
  unreachable();
}

}  // namespace tessera::kernels
