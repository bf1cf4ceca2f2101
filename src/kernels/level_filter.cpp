#include "kernels/level_filter.h"

#include "base/check.h"
#include "kernels/cube_map.h"

namespace tessera::kernels {

using namespace ir;

namespace {

// One column, row or slice of texels.
struct Tap {
  Int index;
  Mask is_border = false;
};

// The two taps that linear filtering mixes along one axis.
struct Span {
  std::array<Tap, 2> taps;
  Value weight;           // Of the second.
  Mask is_apart = false;  // The second is needed, and does not follow the first in memory.
};

// A place on an axis: the texel before it, and how far it is towards the next.
struct Position {
  Int index;
  Value weight;
};

// Interfaces and filters draw textures without mipmaps texel on pixel, where only one texel has weight.
bool is_often_texel_on_pixel(const Texture& texture) {
  return texture.shape.dimensions == 2 && !texture.key.has_one_row && !texture.shape.is_cube &&
         texture.key.mip_filter == MipFilter::none;
}

bool is_never(Mask mask) { return constant_bits(mask) == uint64_t{0}; }

Words select_words(Mask mask, const Words& if_set, const Words& if_clear) {
  Words result;
  for (uint32_t word = 0; word < 4; ++word) result[word] = select(mask, if_set[word], if_clear[word]);
  return result;
}

Sample select_sample(Mask mask, const Sample& if_set, const Sample& if_clear) {
  Sample result;
  for (uint32_t part = 0; part < 4; ++part) {
    if (if_set[part].has_value()) result[part] = select(mask, if_set[part], if_clear[part]);
  }
  return result;
}

// Finds the taps along one axis of one level. Indices are in range for any coordinate, even a NaN.
class Axis {
 public:
  // With `finds_centres`, a float position just short of a texel's centre counts as on it.
  Axis(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, const Level& level, uint32_t axis,
       bool finds_centres)
      : mixer_(mixer),
        finds_centres_(finds_centres),
        wrap_(texture.key.wraps[axis]),
        is_contiguous_(axis == 0),
        has_border_texels_(texture.key.has_border_texels),
        size_(level.size[axis]),
        last_(size_ - 1),
        offset_(point.offsets[axis]) {
    const bool is_normalized = texture.target != TextureTarget::rectangle;
    extent_ = is_normalized ? to_float(size_) : Float(1);
    unreduced_ = point.coordinates[axis];
    if (wrap_ == Wrap::mirror_clamp || wrap_ == Wrap::mirror_clamp_to_border) {
      unreduced_ =
          max(abs(offset_.has_value() ? unreduced_ + to_float(offset_) / extent_ : unreduced_), 0.5f / extent_);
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

  Tap nearest() const {
    if (wrap_ == Wrap::clamp_to_edge && !offset_.has_value()) {
      return {to_int_in_range(clamp(unreduced_ * extent_, 0.0f, to_float(last_)))};
    }
    const Float texels = coordinate_ * extent_;
    // Where negative numbers cannot occur, truncation does as well as the floor.
    const bool may_truncate = !offset_.has_value() && wrap_ == Wrap::repeat;
    const Int index = add_offset(to_int_in_range(may_truncate ? texels : floor(texels)));
    return wrap_ == Wrap::clamp ? Tap{clamp(index, 0, last_)} : wrap(index);
  }

  // The two taps as the specification has them.
  Span exact_span() const {
    const Position position = unwrapped_position();
    const Int index = add_offset(position.index);
    Span span{{wrap(index), wrap(index + 1)}, position.weight};
    auto& [first, second] = span.taps;
    if (wrap_ == Wrap::repeat) {
      span.is_apart = first.index == last_;
      second.index = select(span.is_apart, 0, first.index + 1);
    } else if (!reaches_border(wrap_) || has_border_texels_) {
      span.is_apart = second.index != first.index + 1;
    }
    return span;
  }

  // Two taps that give the same mean, and that follow each other in memory wherever they can.
  Span linear() const {
    if (wrap_ == Wrap::clamp_to_edge) return linear_clamped_to_edge();
    Span span = exact_span();
    // The border replaces whatever lies just before or after a row, so a pair may overhang it.
    if (reaches_border(wrap_) && is_contiguous_ && !has_border_texels_)
      span.taps[0].index = clamp(add_offset(unwrapped_position().index), -1, last_);
    return span;
  }

  Position unwrapped_position() const { return split(scaled_position()); }

  // In texels: how far the rounding of interpolation may put a coordinate from the centre that it was aimed at.
  Float centre_tolerance() const { return min(to_float(size_) * 0x1p-21f, 0x1p-9f); }

 private:
  // Brings the coordinate near the texture, in a way that is the same for every level.
  Float reduce(Float coordinate, bool is_normalized) const {
    if (wrap_ == Wrap::repeat) return coordinate - floor(coordinate);
    if (wrap_ == Wrap::mirrored_repeat) return fma(floor(coordinate * 0.5f), -2.0f, coordinate);
    if (wrap_ == Wrap::clamp) return clamp(coordinate, 0.0f, is_normalized ? Float(1) : to_float(size_));
    // Far enough that no offset comes back, and near enough that no index overflows.
    const float limit = is_normalized ? 64 : 1 << 20;
    return clamp(coordinate, -limit, limit);
  }

  float steps_per_texel() const { return mixer_.is_fixed_point() ? 1 << TexelMixer::weight_bits : 1; }
  Float to_steps(Float texels) const { return mixer_.is_fixed_point() ? texels * steps_per_texel() : texels; }
  Float scaled_position() const { return fma(coordinate_, to_steps(extent_), -0.5f * steps_per_texel()); }

  Position split(Float position) const {
    if (mixer_.is_fixed_point()) {
      const Int fixed = round_to_int_in_range(position);
      return {fixed >> TexelMixer::weight_bits, mixer_.weight_from_bits(fixed)};
    }
    const Float whole = floor(finds_centres_ ? position + centre_tolerance() : position);
    return {to_int_in_range(whole), finds_centres_ ? max(position - whole, 0.0f) : position - whole};
  }

  // Clamping the position, not the indices, gives the second tap no weight wherever it would be out of range.
  Span linear_clamped_to_edge() const {
    Float start = -0.5f * steps_per_texel();
    if (offset_.has_value()) start += to_steps(to_float(offset_));
    const Position position = split(clamp(fma(unreduced_, to_steps(extent_), start), 0.0f, to_steps(to_float(last_))));
    return {.taps = {Tap{position.index}, Tap{min(position.index + 1, last_)}},
            .weight = position.weight,
            .is_apart = mixer_.is_always_finite() ? Mask(false) : position.index == last_};
  }

  // An offset may carry the index across several periods of a small level.
  Int add_offset(Int index) const {
    if (!offset_.has_value()) return index;
    const Int moved = index + offset_;
    if (wrap_ != Wrap::repeat && wrap_ != Wrap::mirrored_repeat) return moved;
    const Int period = wrap_ == Wrap::repeat ? size_ : size_ * 2;
    return moved - period * to_int_in_range(floor((to_float(moved) + 0.5f) * (Float(1) / to_float(period))));
  }

  // For the periodic modes, the index is at most one texel outside the first period.
  Tap wrap(Int index) const {
    const Int last_if_outside = Int(min(UInt(index), UInt(last_)));
    const Int unmirrored = max(index, ~index);
    switch (wrap_) {
      case Wrap::repeat: return {last_if_outside};
      case Wrap::mirrored_repeat: return {max(min(unmirrored, size_ + last_ - unmirrored), 0)};
      case Wrap::clamp_to_edge: return {clamp(index, 0, last_)};
      case Wrap::mirror_clamp_to_edge: return {min(unmirrored, last_)};
      case Wrap::clamp_to_border:
      case Wrap::clamp:
        return has_border_texels_ ? Tap{clamp(index, -1, size_)} : Tap{last_if_outside, last_if_outside != index};
      case Wrap::mirror_clamp_to_border:
      case Wrap::mirror_clamp: break;  // The constructor has turned them into the two above.
    }
    unreachable();
  }

  const TexelMixer& mixer_;
  bool finds_centres_;
  Wrap wrap_;
  bool is_contiguous_;
  bool has_border_texels_;
  Int size_;
  Int last_;
  Int offset_;
  Float extent_;  // Texels per unit of the coordinate.
  Float unreduced_;
  Float coordinate_;
};

class LevelFilter {
 public:
  LevelFilter(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, Int level)
      : texture_(texture),
        mixer_(mixer),
        point_(point),
        level_(texture.level(level)),
        start_(texture.layer_offset(level_, point.layer)) {}

  Sample nearest() const {
    Int offset = start_;
    Mask is_border = false;
    for (uint32_t index = 0; index < axis_count(); ++index) {
      const Tap tap = axis(index).nearest();
      offset += tap.index * level_.pitch[index];
      is_border |= tap.is_border;
    }
    return decode(texture_.load_texel(offset), is_border);
  }

  Sample linear() const {
    const Sample within_face = linear_within_layer();
    if (!texture_.key.seamless) return within_face;
    const SampleVariable result(within_face);
    const Position x = axis(0).unwrapped_position();
    const Position y = axis(1).unwrapped_position();
    if_then(max(UInt(x.index), UInt(y.index)) >= UInt(level_.size[0] - 1), [&] {
      const std::array<Sample, 4> texels = gather_across_faces(x.index, y.index);
      const Sample lower = mixer_.mix(texels[0], texels[1], x.weight);
      const Sample upper = mixer_.mix(texels[2], texels[3], x.weight);
      result.set(mixer_.mix(lower, upper, y.weight));
    });
    return result.get();
  }

  std::array<Sample, 4> gather() const {
    if (texture_.key.seamless) {
      const Int x = axis(0).unwrapped_position().index;
      return gather_across_faces(x, axis(1).unwrapped_position().index);
    }
    const Span columns = axis(0).exact_span();
    const Rows rows = extend(Rows{.starts = {Tap{start_}}}, axis(1).exact_span(), level_.pitch[1]);
    std::array<Sample, 4> texels;
    for (uint32_t index = 0; index < 4; ++index) {
      const Tap& row = rows.starts[index / 2];
      const Tap& column = columns.taps[index % 2];
      texels[index] =
          decode(texture_.load_texel(row.index + column.index * level_.pitch[0]), row.is_border | column.is_border);
    }
    return texels;
  }

 private:
  static constexpr uint32_t max_rows = 4;
  struct Rows {
    uint32_t count = 1;
    std::array<Tap, max_rows> starts;  // With byte offsets for indices.
  };

  uint32_t axis_count() const { return texture_.key.has_one_row ? 1 : texture_.shape.dimensions; }
  Axis axis(uint32_t index, bool finds_centres = false) const {
    return Axis(texture_, mixer_, point_, level_, index, finds_centres);
  }

  Sample decode(const Words& stored, Mask is_border) const {
    return mixer_.decode(is_never(is_border) ? stored : select_words(is_border, texture_.border(), stored));
  }

  // Doubles the rows for a further axis: first all those at its first tap, then all at its second.
  Rows extend(const Rows& rows, const Span& span, Int pitch) const {
    Rows result{.count = 2 * rows.count};
    for (uint32_t index = 0; index < result.count; ++index) {
      const Tap& row = rows.starts[index % rows.count];
      const Tap& tap = span.taps[index / rows.count];
      result.starts[index] = {row.index + tap.index * pitch, row.is_border | tap.is_border};
    }
    return result;
  }

  // Both texels of each row come from one load. Only at a wrapping seam are the second ones fetched by themselves.
  std::array<std::array<Words, 2>, max_rows> load_rows(const Rows& rows, const Span& columns) const {
    std::array<std::array<Words, 2>, max_rows> texels;
    for (uint32_t row = 0; row < rows.count; ++row) {
      texels[row] = texture_.load_texel_pair(rows.starts[row].index + columns.taps[0].index * level_.pitch[0]);
    }
    if (is_never(columns.is_apart)) return texels;

    const uint32_t word_count = texture_.layout.word_count();
    std::array<std::array<Variable<UInt>, 4>, max_rows> seconds;
    for (uint32_t row = 0; row < rows.count; ++row) {
      for (uint32_t word = 0; word < word_count; ++word) seconds[row][word] = Variable<UInt>(texels[row][1][word]);
    }
    if_then(any(columns.is_apart), [&] {
      for (uint32_t row = 0; row < rows.count; ++row) {
        const Words second = texture_.load_texel(rows.starts[row].index + columns.taps[1].index * level_.pitch[0]);
        for (uint32_t word = 0; word < word_count; ++word) seconds[row][word].set(second[word]);
      }
    });
    for (uint32_t row = 0; row < rows.count; ++row) {
      for (uint32_t word = 0; word < word_count; ++word) texels[row][1][word] = seconds[row][word].get();
    }
    return texels;
  }

  std::array<Sample, max_rows> mix_rows(const Rows& rows, const Span& columns) const {
    const auto texels = load_rows(rows, columns);
    std::array<Sample, max_rows> means;
    for (uint32_t row = 0; row < rows.count; ++row) {
      const Sample first = decode(texels[row][0], rows.starts[row].is_border | columns.taps[0].is_border);
      const Sample second = decode(texels[row][1], rows.starts[row].is_border | columns.taps[1].is_border);
      means[row] = mixer_.mix(first, second, columns.weight);
    }
    return means;
  }

  Sample linear_row_by_row() const {
    const Span columns = axis(0).linear();
    const Span rows = axis(1).linear();
    const auto mean_of = [&](const Tap& row) {
      return mix_rows({.starts = {Tap{start_ + row.index * level_.pitch[1], row.is_border}}}, columns)[0];
    };
    const Sample first = mean_of(rows.taps[0]);
    const SampleVariable result(first);
    if_then(any(UInt(rows.weight) != 0), [&] { result.set(mixer_.mix(first, mean_of(rows.taps[1]), rows.weight)); });
    return result.get();
  }

  // On a centre the texel is taken as it is, for even without weight an infinite neighbour would spoil the mean.
  Sample linear_unless_on_centres() const {
    const Axis x = axis(0, /*finds_centres=*/true);
    const Axis y = axis(1, /*finds_centres=*/true);
    const Span columns = x.linear();
    const Span up = y.linear();
    const Rows rows = extend(Rows{.starts = {Tap{start_}}}, up, level_.pitch[1]);
    const Words stored = texture_.load_texel_pair(rows.starts[0].index + columns.taps[0].index * level_.pitch[0])[0];
    const Sample first = decode(stored, rows.starts[0].is_border | columns.taps[0].is_border);
    const Mask is_between = (Float(columns.weight) > x.centre_tolerance()) | (Float(up.weight) > y.centre_tolerance());
    const SampleVariable result(first);
    if_then(any(is_between), [&] {
      const std::array<Sample, max_rows> means = mix_rows(rows, columns);
      result.set(select_sample(is_between, mixer_.mix(means[0], means[1], up.weight), first));
    });
    return result.get();
  }

  Sample linear_within_layer() const {
    if (is_often_texel_on_pixel(texture_)) {
      if (mixer_.is_fixed_point() && point_.may_branch) return linear_row_by_row();
      if (!mixer_.is_fixed_point() && !texture_.key.compares) return linear_unless_on_centres();
    }
    const uint32_t dimensions = axis_count();
    std::array<Span, 3> spans;
    Rows rows{.starts = {Tap{start_}}};
    for (uint32_t index = 0; index < dimensions; ++index) {
      spans[index] = axis(index).linear();
      if (index > 0) rows = extend(rows, spans[index], level_.pitch[index]);
    }

    std::array<Sample, max_rows> means = mix_rows(rows, spans[0]);
    for (uint32_t index = 1; index < dimensions; ++index) {
      for (uint32_t pair = 0; pair < rows.count >> index; ++pair) {
        means[pair] = mixer_.mix(means[2 * pair], means[2 * pair + 1], spans[index].weight);
      }
    }
    return means[0];
  }

  // Where three faces meet there is no fourth texel: the mean of the other three stands in (GL 3.3 core, 3.8.10).
  void fill_corner(std::array<Sample, 4>& samples, const std::array<Mask, 4>& is_corner) const {
    constexpr int32_t one = 1 << TexelMixer::weight_bits;
    const auto real = [&](uint32_t tap) { return select_sample(is_corner[tap], samples[3], samples[tap]); };
    const Sample of_two = mixer_.mix(real(0), real(1), mixer_.weight_from_bits(one / 2));
    const Sample of_three = mixer_.mix(of_two, real(2), mixer_.weight_from_bits(one / 3));
    for (uint32_t tap = 0; tap < 4; ++tap) samples[tap] = select_sample(is_corner[tap], of_three, samples[tap]);
  }

  std::array<Sample, 4> gather_across_faces(Int x, Int y) const {
    const Int last = level_.size[0] - 1;
    std::array<Sample, 4> samples;
    std::array<Mask, 4> is_corner;
    for (uint32_t tap = 0; tap < 4; ++tap) {
      const FaceTexel wanted{point_.face, clamp(x, -1, last) + tap % 2, clamp(y, -1, last) + tap / 2};
      const FaceTexel found = fold_onto_cube(wanted, last);
      const Int offset =
          start_ + (found.face - point_.face) * level_.pitch[2] + found.y * level_.pitch[1] + found.x * level_.pitch[0];
      samples[tap] = mixer_.decode(texture_.load_texel(offset));
      is_corner[tap] = min(UInt(wanted.x), UInt(wanted.y)) > UInt(last);
    }
    // Integers have no mean, so some texel of the cube has to do.
    if (!texture_.layout.is_integer()) fill_corner(samples, is_corner);
    return samples;
  }

  const Texture& texture_;
  const TexelMixer& mixer_;
  const TexturePoint& point_;
  Level level_;
  Int start_;
};

}  // namespace

Sample filter_level(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, Int level,
                    Filter filter) {
  const LevelFilter level_filter(texture, mixer, point, level);
  return filter == Filter::linear ? level_filter.linear() : level_filter.nearest();
}

std::array<Sample, 4> gather_level(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point,
                                   Int level) {
  return LevelFilter(texture, mixer, point, level).gather();
}

}  // namespace tessera::kernels
