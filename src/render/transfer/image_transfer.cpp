#include <algorithm>
#include <cmath>
#include <optional>

#include "exec/kernel.h"
#include "ir/function.h"
#include "render/decoded_texels.h"
#include "render/recorder.h"
#include "render/transfer/halving.h"
#include "render/transfer/texel_copy.h"
#include "render/transfer/transfer_command.h"

// Transfers from one image to another: copies, blits and mipmaps.
namespace tessera::render {
namespace {

using kernels::Filter;

// Computing a texel takes about as long as moving this many bytes.
constexpr size_t arithmetic_effort = 16;

// A box of an image that is not compressed, and how to see its texels.
struct Texels {
  ImageBox box;
  Format format;

  uint32_t samples() const { return box.image->shape().samples; }
};

// Has `fill` write each sample plane of the box that needs it.
void fill_planes(const ImageBox& box, bool samples_differ, FunctionRef<void(const Rows& rows, uint32_t sample)> fill) {
  prepare_to_write(box);
  if (samples_differ) split_samples(box);
  const uint32_t planes = samples_differ ? box.image->shape().samples : prepare_for_equal_samples(box);
  for (uint32_t sample = 0; sample < planes; ++sample) fill(rows_of(box, sample), sample);
}

// Between boxes of one size.
void copy(const Texels& to, const Texels& from, bool flips_rows = false) {
  const kernels::ConversionKey conversion{.from = format_info(from.format).layout, .to = format_info(to.format).layout};
  const bool keeps_samples = to.samples() > 1 && to.samples() == from.samples();
  // Before the destination, which may be the same image and drops the pending clears that it covers.
  prepare_to_read(from.box);
  if (keeps_samples) split_samples(from.box);
  fill_planes(to.box, keeps_samples, [&](const Rows& upright, uint32_t sample) {
    const Rows rows = flips_rows ? upright.upside_down(to.box.height) : upright;
    if (keeps_samples) return copy_texels(rows, rows_of(from.box, sample), to.box.extent(), conversion);
    read_texels(rows, from.box, from.format, conversion);
  });
}

// Where the centres of the destination's texels fall along one axis of the source, in its texels.
struct Spacing {
  double start;
  double step;

  double at(uint32_t index) const { return start + step * index; }
};

// Fills the box by sampling the source's `level`, which is clamped at its edges. Only a volume filters its layers.
void stretch(const Texels& to, const Texels& from, const LevelLayout& level, const std::array<Spacing, 3>& spacing,
             Filter filter, bool is_volume) {
  const kernels::StretchKey key{from.format, to.format, filter, is_volume};
  const Ref<exec::Kernel> kernel =
      exec::find_kernel(exec::key_bytes(key), "stretch", [&] { return kernels::build_stretch(key); });
  const auto coordinate = [&](double texels, uint32_t size) {
    return static_cast<float>(is_volume ? texels / size : texels);
  };

  prepare_to_read(from.box);
  fill_planes(to.box, /*samples_differ=*/false, [&](const Rows& rows, uint32_t) {
    for_each_row(to.box.height, to.box.layers, to.box.width * arithmetic_effort, [&](uint32_t y, uint32_t layer) {
      const size_t skipped = is_volume ? 0 : size_t{from.box.layer + layer} * level.layer_pitch;
      const kernels::StretchArguments arguments{
          .from = {.texels = from.box.image->data() + skipped, .levels = &level},
          .to = rows.row(y, layer),
          .start = {coordinate(spacing[0].start, level.width), coordinate(spacing[1].at(y), level.height),
                    coordinate(spacing[2].at(layer), level.layers)},
          .step = coordinate(spacing[0].step, level.width)};
      kernel->run(&arguments, to.box.width);
    });
  });
}

// ---- Blits ----

// The destination pixels of a blit along one axis, and where they come from.
struct BlitAxis {
  uint32_t first;
  uint32_t count;
  Spacing source;

  bool is_unscaled() const { return std::abs(source.step) == 1; }
  uint32_t lowest_source() const { return static_cast<uint32_t>(std::min(source.start, source.at(count - 1))); }
};

struct Interval {
  double start;
  double end;
};

// Keeps the pixels inside `writable` whose centres come from inside a source of `source_size` texels.
std::optional<BlitAxis> clip_axis(Interval to, Interval from, Interval writable, uint32_t source_size) {
  if (to.start == to.end || from.start == from.end) return std::nullopt;
  if (to.end < to.start) {
    std::swap(to.start, to.end);
    std::swap(from.start, from.end);
  }
  const double step = (from.end - from.start) / (to.end - to.start);
  const auto source_of = [&](double pixel) { return from.start + (pixel + 0.5 - to.start) * step; };
  const auto is_outside = [&](double pixel) { return source_of(pixel) < 0 || source_of(pixel) >= source_size; };
  double first = std::max(to.start, writable.start);
  double end = std::min(to.end, writable.end);
  while (first < end && is_outside(first)) ++first;
  while (first < end && is_outside(end - 1)) --end;
  if (first >= end) return std::nullopt;
  return BlitAxis{static_cast<uint32_t>(first), static_cast<uint32_t>(end - first), {source_of(first), step}};
}

Interval columns_of(const Rect& rect) { return {static_cast<double>(rect.left), static_cast<double>(rect.right)}; }
Interval rows_of(const Rect& rect) { return {static_cast<double>(rect.bottom), static_cast<double>(rect.top)}; }

Texels whole_layer(const BlitSide& side) {
  ImageBox box = whole_level(*side.image, side.level);
  box.layer = side.layer;
  box.layers = 1;
  return {box, side.format};
}

Texels part_of(Texels texels, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
  texels.box.x = x;
  texels.box.y = y;
  texels.box.width = width;
  texels.box.height = height;
  return texels;
}

void fill_from_blit(const Texels& to, const Blit& request, const BlitAxis& x, const BlitAxis& y) {
  Texels from = whole_layer(request.from);
  if (x.source.step == 1 && y.is_unscaled()) {
    return copy(to, part_of(from, x.lowest_source(), y.lowest_source(), x.count, y.count), y.source.step < 0);
  }

  // Samplers do not filter multisample images.
  Ref<Image> resolved;
  if (from.samples() > 1) {
    resolved = make_ref<Image>(ImageShape{.format = from.format, .width = from.box.width, .height = from.box.height});
    const Texels single{whole_level(*resolved, 0), from.format};
    copy(single, from);
    from = single;
  }
  const bool filters = request.is_linear && !(x.is_unscaled() && y.is_unscaled());
  stretch(to, from, from.box.image->level(from.box.level), {x.source, y.source},
          filters ? Filter::linear : Filter::nearest, /*is_volume=*/false);
}

void run_blit(const Blit& request, const BlitAxis& x, const BlitAxis& y) {
  const Texels to = part_of(whole_layer(request.to), x.first, y.first, x.count, y.count);
  if (request.stencil_write_mask == 0xff) return fill_from_blit(to, request, x, y);

  const auto unmasked = make_ref<Image>(ImageShape{.format = to.format, .width = x.count, .height = y.count});
  fill_from_blit({whole_level(*unmasked, 0), to.format}, request, x, y);
  prepare_to_write(to.box, /*overwrites=*/false);
  const std::byte mask{request.stencil_write_mask};
  for_each_row(y.count, to.samples(), x.count, [&](uint32_t row, uint32_t sample) {
    std::byte* const stored = rows_of(to.box, sample).row(row, 0);
    const std::byte* const fresh = unmasked->texel(0, 0, 0, row);
    for (uint32_t index = 0; index < x.count; ++index) stored[index] = (fresh[index] & mask) | (stored[index] & ~mask);
  });
}

// ---- Mixing ----

void run_mix(const ImageMix& mix) {
  const kernels::MixKey key{linear_twin(mix.to.image->format()), linear_twin(mix.from.image->format()), mix.write_mask};
  const Ref<exec::Kernel> kernel =
      exec::find_kernel(exec::key_bytes(key), "mix", [&] { return kernels::build_mix(key); });
  prepare_to_read(mix.from);
  prepare_to_write(mix.to, /*overwrites=*/false);
  const Rows to = rows_of(mix.to);
  const Rows from = rows_of(mix.from);
  for_each_row(mix.to.height, mix.to.layers, mix.to.width * arithmetic_effort, [&](uint32_t y, uint32_t layer) {
    const kernels::MixArguments arguments{from.row(y, layer), to.row(y, layer), mix.from_weight, mix.to_weight,
                                          mix.bias};
    kernel->run(&arguments, mix.to.width);
  });
}

// ---- Mipmaps ----

// The same layers as `base` has, at another level.
ImageBox at_level(const ImageBox& base, uint32_t level) {
  ImageBox box = whole_level(*base.image, level);
  box.seen_as = base.seen_as;
  if (!base.image->shape().is_volume) {
    box.layer = base.layer;
    box.layers = base.layers;
  }
  return box;
}

// A linear filter at the centre of each new texel is a box filter wherever a size halves exactly.
void generate_mipmap(const ImageBox& base, uint32_t level) {
  const FormatInfo& format = format_info(base.format());
  const ImageBox from = decoded_box(at_level(base, level - 1));
  ImageBox to = decoded_box(at_level(base, level));
  if (can_halve(format.layout, to, from)) return halve(to, from);
  // The texels of a border fall beyond the edge of the source, and so are filtered from its border alone.
  const auto shrink = [&](uint32_t axis, double from_size, uint32_t& to_start, uint32_t& to_size) {
    const double step = from_size / to_size;
    if (axis >= base.image->shape().border_axes) return Spacing{step / 2, step};
    to_start -= 1;
    to_size += 2;
    return Spacing{1 - step / 2, step};
  };
  const std::array spacing{shrink(0, from.width, to.x, to.width), shrink(1, from.height, to.y, to.height),
                           shrink(2, from.layers, to.layer, to.layers)};
  stretch({to, format.decoded}, {from, format.decoded}, from.image->level_with_border(from.level), spacing,
          format.is_integer() ? Filter::nearest : Filter::linear, base.image->shape().is_volume);
}

template <class Work>
void record(Recorder& recorder, Image& to, Image& from, size_t cost, Work work) {
  run_transfer(recorder, {{&to, Access::write}, {&from, access_to_copy(from, to)}}, cost, std::move(work));
}

}  // namespace

void copy_image(Recorder& recorder, const ImageBox& to, const ImageBox& from) {
  if (to.format() == from.format() && to.image->shape().samples == from.image->shape().samples)
    return copy_bits(recorder, to, from);
  if (to.extent().size() == 0) return;
  record(recorder, *to.image, *from.image, to.extent().size(), [to, from] {
    const FormatInfo& format = format_info(to.format());
    const DecodedUse uses[] = {DecodedUse(to), DecodedUse(from)};
    copy({decoded_box(to), linear_twin(format.decoded)},
         {decoded_box(from), linear_twin(format_info(from.format()).decoded)});
    if (format.is_compressed()) to.image->decoded()->encode(to);
  });
}

void blit(Recorder& recorder, const Blit& request) {
  const LevelLayout& to = request.to.image->level(request.to.level);
  const LevelLayout& from = request.from.image->level(request.from.level);
  const Rect writable = request.scissor.intersection(Rect::sized(0, 0, to.width, to.height));
  const auto x =
      clip_axis(columns_of(request.to.corners), columns_of(request.from.corners), columns_of(writable), from.width);
  const auto y = clip_axis(rows_of(request.to.corners), rows_of(request.from.corners), rows_of(writable), from.height);
  if (!x || !y) return;
  record(recorder, *request.to.image, *request.from.image, size_t{x->count} * y->count,
         [request, x = *x, y = *y] { run_blit(request, x, y); });
}

void mix_images(Recorder& recorder, const ImageMix& mix) {
  if (mix.to.extent().size() == 0) return;
  record(recorder, *mix.to.image, *mix.from.image, mix.to.extent().size(), [mix] { run_mix(mix); });
}

void generate_mipmaps(Recorder& recorder, const ImageBox& base, uint32_t last_level) {
  record(recorder, *base.image, *base.image, base.extent().size(), [base, last_level] {
    const DecodedUse use(*base.image);
    for (uint32_t level = base.level + 1; level <= last_level; ++level) generate_mipmap(base, level);
    // Only now, so that each level is filtered from one that has lost nothing.
    if (!base.image->decoded()) return;
    for (uint32_t level = base.level + 1; level <= last_level; ++level) {
      base.image->decoded()->encode(at_level(base, level));
    }
  });
}

}  // namespace tessera::render
