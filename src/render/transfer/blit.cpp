// Clips a blit, and fills what is left by copying or stretching.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "render/recorder.h"
#include "render/transfer/filling.h"
#include "render/transfer/image_box.h"
#include "render/transfer/transfer_command.h"

namespace tessera::render {
namespace {

using kernels::Filter;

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
    return copy_box(to, part_of(from, x.lowest_source(), y.lowest_source(), x.count, y.count), y.source.step < 0);
  }

  // Samplers do not filter multisample images.
  Ref<Image> resolved;
  if (from.samples() > 1) {
    resolved = make_ref<Image>(ImageShape{.format = from.format, .width = from.box.width, .height = from.box.height});
    const Texels single{whole_level(*resolved, 0), from.format};
    copy_box(single, from);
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

}  // namespace

void blit(Recorder& recorder, const Blit& request) {
  const LevelLayout& to = request.to.image->level(request.to.level);
  const LevelLayout& from = request.from.image->level(request.from.level);
  const Rect writable = request.scissor.intersection(Rect::sized(0, 0, to.width, to.height));
  const auto x =
      clip_axis(columns_of(request.to.corners), columns_of(request.from.corners), columns_of(writable), from.width);
  const auto y = clip_axis(rows_of(request.to.corners), rows_of(request.from.corners), rows_of(writable), from.height);
  if (!x || !y) return;
  run_between_images(recorder, *request.to.image, *request.from.image, size_t{x->count} * y->count,
                     [request, x = *x, y = *y] { run_blit(request, x, y); });
}

}  // namespace tessera::render
