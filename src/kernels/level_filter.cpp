#include "kernels/level_filter.h"

#include <vector>

#include "kernels/cube_map.h"
#include "kernels/filter_axis.h"

namespace tessera::kernels {

using namespace ir;

namespace {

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

// A linear filter mixes the corners of a box with a span on each axis. Bit n of a corner's number picks its tap on
// axis n.
using Box = std::vector<Span>;

uint32_t corner_count(const Box& box) { return 1U << box.size(); }
const Tap& tap_of(const Box& box, uint32_t corner, uint32_t axis) { return box[axis].taps[corner >> axis & 1]; }

class LevelFilter {
 public:
  LevelFilter(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, Int level)
      : texture_(texture),
        mixer_(mixer),
        point_(point),
        level_(texture.level(level)),
        start_(texture.layer_offset(level_, point.layer)) {}

  Sample nearest() const {
    Box box;
    for (uint32_t index = 0; index < axis_count(); ++index) box.push_back({.taps = {axis(index).nearest()}});
    return load_corner(box, 0);
  }

  Sample linear() const {
    if (texture_.key.seamless) return linear_across_faces();
    // Interfaces and filters draw textures without mipmaps texel on pixel, where only one texel has weight.
    if (axis_count() == 2 && !texture_.shape.is_cube && texture_.key.mip_filter == MipFilter::none) {
      if (mixer_.is_fixed_point() ? point_.may_branch : !texture_.key.compares) return linear_unless_on_centres();
    }
    const Box box = linear_box();
    return mix(box, load_box(box));
  }

  std::array<Sample, 4> gather() const {
    if (texture_.key.seamless) return gather_across_faces();
    const Box box{axis(0).exact_span(), axis(1).exact_span()};
    return {load_corner(box, 0), load_corner(box, 1), load_corner(box, 2), load_corner(box, 3)};
  }

 private:
  uint32_t axis_count() const { return texture_.key.has_one_row ? 1 : texture_.shape.dimensions; }
  FilterAxis axis(uint32_t index, bool finds_centres = false) const {
    return {texture_, mixer_, point_, level_, index, finds_centres};
  }

  Box linear_box() const {
    Box box;
    for (uint32_t index = 0; index < axis_count(); ++index) box.push_back(axis(index).linear());
    return box;
  }

  Int offset_of(const Box& box, uint32_t corner) const {
    Int offset = start_;
    for (uint32_t axis = box.size(); axis-- > 0;) offset += tap_of(box, corner, axis).index * level_.pitch[axis];
    return offset;
  }

  Sample decode(const Box& box, uint32_t corner, const Words& stored) const {
    Mask is_border = false;
    for (uint32_t axis = 0; axis < box.size(); ++axis) is_border |= tap_of(box, corner, axis).is_border;
    return mixer_.decode(is_never(is_border) ? stored : select_words(is_border, texture_.border(), stored));
  }

  Sample load_corner(const Box& box, uint32_t corner) const {
    return decode(box, corner, texture_.load_texel(offset_of(box, corner)));
  }

  // Takes the texels that follow the first on each axis, which images have slack for. Both of a row come from one
  // load, and the JIT reaches all rows from one offset for each lane.
  std::vector<Words> load_neighbours(const Box& box) const {
    const Int first = offset_of(box, 0);
    const std::array<Int, 4> to_rows{0, level_.pitch[1], level_.pitch[2], level_.pitch[1] + level_.pitch[2]};
    std::vector<Words> texels;
    for (uint32_t row = 0; row < corner_count(box) / 2; ++row) {
      for (const Words& texel : texture_.load_texel_pair(first + to_rows[row])) texels.push_back(texel);
    }
    return texels;
  }

  std::vector<Words> load_one_by_one(const Box& box) const {
    std::vector<Words> texels;
    for (uint32_t corner = 0; corner < corner_count(box); ++corner) {
      texels.push_back(texture_.load_texel(offset_of(box, corner)));
    }
    return texels;
  }

  // Few batches meet a seam.
  std::vector<Words> load_texels(const Box& box) const {
    Mask is_at_seam = false;
    for (const Span& span : box) is_at_seam |= span.is_apart;
    if (is_never(is_at_seam)) return load_neighbours(box);
    const uint32_t per_texel = texture_.layout.word_count();
    std::vector<Variable<UInt>> words;
    for (uint32_t at = 0; at < corner_count(box) * per_texel; ++at) words.emplace_back(0);
    const auto keep = [&](const std::vector<Words>& texels) {
      for (uint32_t at = 0; at < words.size(); ++at) words[at].set(texels[at / per_texel][at % per_texel]);
    };
    if_else(any_or_inactive(is_at_seam), [&] { keep(load_one_by_one(box)); }, [&] { keep(load_neighbours(box)); });
    std::vector<Words> texels(corner_count(box), {0, 0, 0, 0});
    for (uint32_t at = 0; at < words.size(); ++at) texels[at / per_texel][at % per_texel] = words[at].get();
    return texels;
  }

  std::vector<Sample> load_box(const Box& box) const {
    std::vector<Sample> corners;
    for (const Words& texel : load_texels(box)) corners.push_back(decode(box, corners.size(), texel));
    return corners;
  }

  Sample mix(const Box& box, std::vector<Sample> corners) const {
    for (uint32_t axis = 0; axis < box.size(); ++axis) {
      for (uint32_t pair = 0; pair < corners.size() >> (axis + 1); ++pair) {
        corners[pair] = mixer_.mix(corners[2 * pair], corners[2 * pair + 1], box[axis].weight);
      }
    }
    return corners[0];
  }

  Sample linear_unless_on_centres() const {
    const FilterAxis x = axis(0, /*finds_centres=*/true);
    const FilterAxis y = axis(1, /*finds_centres=*/true);
    const Box box{x.linear(), y.linear()};
    const Mask is_between = x.is_between_centres(box[0]) | y.is_between_centres(box[1]);
    const SampleVariable result(mixer_.zero());
    const auto filter = [&] {
      const std::vector<Sample> corners = load_box(box);
      const Sample mean = mix(box, corners);
      // A lane on a centre must get the same bits on both paths.
      result.set(mixer_.is_fixed_point() ? mean : select_sample(is_between, mean, corners[0]));
    };
    if_else(any_or_inactive(is_between), filter, [&] { result.set(load_corner(box, 0)); });
    return result.get();
  }

  Sample linear_across_faces() const {
    const Box box = linear_box();
    const SampleVariable result(mix(box, load_box(box)));
    const UInt furthest = max(UInt(axis(0).unwrapped_position().index), UInt(axis(1).unwrapped_position().index));
    if_then(furthest >= UInt(level_.size[0] - 1), [&] {
      const std::array<Sample, 4> corners = gather_across_faces();
      result.set(mix(box, {corners.begin(), corners.end()}));
    });
    return result.get();
  }

  // Where three faces meet there is no fourth texel: the mean of the other three stands in (GL 3.3 core, 3.8.10).
  void fill_corner(std::array<Sample, 4>& samples, const std::array<Mask, 4>& is_corner) const {
    constexpr int32_t one = 1 << TexelMixer::weight_bits;
    const auto real = [&](uint32_t tap) { return select_sample(is_corner[tap], samples[3], samples[tap]); };
    const Sample of_two = mixer_.mix(real(0), real(1), mixer_.weight_from_bits(one / 2));
    const Sample of_three = mixer_.mix(of_two, real(2), mixer_.weight_from_bits(one / 3));
    for (uint32_t tap = 0; tap < 4; ++tap) samples[tap] = select_sample(is_corner[tap], of_three, samples[tap]);
  }

  std::array<Sample, 4> gather_across_faces() const {
    const Int last = level_.size[0] - 1;
    const Int x = clamp(axis(0).unwrapped_position().index, -1, last);
    const Int y = clamp(axis(1).unwrapped_position().index, -1, last);
    std::array<Sample, 4> samples;
    std::array<Mask, 4> is_corner;
    for (uint32_t tap = 0; tap < 4; ++tap) {
      const FaceTexel wanted{point_.face, x + tap % 2, y + tap / 2};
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
