#include "gl/legacy/pixels/bitmap_batch.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "gl/context.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/legacy/pixels/bitmap.h"
#include "gl/legacy/pixels/pixel_rectangle.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "render/image.h"

namespace tessera::gl {
namespace {

render::Rect bounds_of(const render::Rect& a, const render::Rect& b) {
  return {std::min(a.left, b.left), std::min(a.bottom, b.bottom), std::max(a.right, b.right), std::max(a.top, b.top)};
}

size_t area_of(const render::Rect& rect) { return size_t{1} * rect.width() * rect.height(); }

// Whether a second fragment leaves a pixel as the same fragment has just made it.
bool repeats_change_nothing(Context& context) {
  const FragmentState& state = context.state<FragmentState>();
  return state.blends == 0 && !state.logic_op && !state.stencil_test && !context.state<QueryState>().counts_samples() &&
         LegacyPipeline::is_fixed_function(context, shader::Stage::fragment);
}

}  // namespace

// A pixel that two bitmaps share is due two fragments, and the gaps between them cost as much as they do.
bool BitmapBatch::can_take(Context& context, const render::Rect& place) const {
  constexpr size_t most_area_for_a_bit = 4;
  constexpr size_t most_bits = 1 << 20;
  return (bounds_.intersection(place).is_empty() || repeats_change_nothing(context)) && bits_.size() < most_bits &&
         area_of(bounds_of(bounds_, place)) <= most_area_for_a_bit * (bits_.size() + area_of(place));
}

void BitmapBatch::add(Context& context, const render::Rect& place, const ClientPixels& bits) {
  if (!is_empty() && !can_take(context, place)) draw(context);
  const std::vector<uint8_t> unpacked = unpack_bits(context.recorder(), bits, {place.width(), place.height(), 1});
  // With room made first, a failure leaves the two in step.
  if (places_.size() == places_.capacity()) places_.reserve(2 * places_.size() + 16);
  bits_.insert(bits_.end(), unpacked.begin(), unpacked.end());
  bounds_ = is_empty() ? place : bounds_of(bounds_, place);
  places_.push_back(place);
  context.mode().has_batch = true;
}

void BitmapBatch::draw(Context& context) {
  const std::vector<render::Rect> places = std::exchange(places_, {});
  const std::vector<uint8_t> bits = std::exchange(bits_, {});
  const PixelRectangle rectangle(context, {0, 0, bounds_.width(), bounds_.height()}, bounds_.left, bounds_.bottom, 1,
                                 1);
  if (rectangle.is_empty()) return;
  const auto image = make_ref<render::Image>(render::ImageShape{.format = Format::r8,
                                                                .width = static_cast<uint32_t>(bounds_.width()),
                                                                .height = static_cast<uint32_t>(bounds_.height())});
  const uint8_t* row = bits.data();
  for (const render::Rect& place : places) {
    for (int32_t y = place.bottom; y < place.top; ++y, row += place.width()) {
      auto* texels = reinterpret_cast<uint8_t*>(image->texel(0, 0, place.left - bounds_.left, y - bounds_.bottom));
      std::transform(row, row + place.width(), texels, texels, std::bit_or<uint8_t>());
    }
  }
  rectangle.draw(*image, shader::PixelSource::bitmap);
}

}  // namespace tessera::gl
