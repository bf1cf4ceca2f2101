#include "render/record/clear_recorder.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "base/arithmetic.h"
#include "base/float_environment.h"
#include "render/transfer/row_converter.h"

namespace tessera::render {
namespace {

constexpr size_t pixels_per_cost = 256;  // Most tiles only change their state.

AttachmentClear pack_clear(Format format, const ColorClear& given) {
  const TexelLayout& layout = format_info(format).layout;
  const TexelLayout words = TexelLayout::array(layout.is_integer() ? layout.encoding : Encoding::floating, "rgba", 32);
  AttachmentClear clear{};
  const FloatEnvironment environment;
  RowConverter({.from = words, .to = layout}, 1, 1)
      .convert(reinterpret_cast<std::byte*>(&clear.value), reinterpret_cast<const std::byte*>(&given.value), 1);
  for (uint32_t word = 0; word < clear.kept_bits.size(); ++word)
    clear.kept_bits[word] = layout.bits_of(~uint32_t{given.channels}, word);
  return clear;
}

// A bit for each that the clear changes.
uint32_t attachments_of(const Clear& clear, const Framebuffer& framebuffer) {
  uint32_t attachments = 0;
  for (uint32_t index = 0; index < ir::max_color_outputs; ++index)
    attachments |= uint32_t{framebuffer.colors[index].image && clear.colors[index].channels != 0} << index;
  attachments |= uint32_t{framebuffer.depth.image && clear.depth} << depth_attachment;
  return attachments | uint32_t{framebuffer.stencil.image && clear.stencil_write_mask != 0} << stencil_attachment;
}

void clear_over(ClearItem& item, uint32_t attachment, const AttachmentClear& later) {
  AttachmentClear& both = item.clears[attachment];
  if ((item.attachments >> attachment & 1) == 0) {
    item.attachments |= 1U << attachment;
    both = later;
    return;
  }
  for (size_t word = 0; word < both.value.size(); ++word) {
    both.value[word] = (both.value[word] & later.kept_bits[word]) | (later.value[word] & ~later.kept_bits[word]);
    both.kept_bits[word] &= later.kept_bits[word];
  }
}

}  // namespace

void ClearRecorder::record(const Clear& clear, const Framebuffer& framebuffer, OpenPass& pass) {
  const Rect area = clear.area.intersection(Rect::sized(0, 0, framebuffer.width, framebuffer.height));
  const uint32_t attachments = attachments_of(clear, framebuffer);
  if (attachments == 0 || area.is_empty()) return;
  if (last_item_ && pass.last_item().clear == last_item_ && last_item_->area == area)
    return add_attachments(*last_item_, attachments, clear, framebuffer);
  pass.open(framebuffer);
  last_item_ = pass.arena().copy(ClearItem{.area = area});
  add_attachments(*last_item_, attachments, clear, framebuffer);
  pass.add({.clear = last_item_}, size_t{1} * area.width() * area.height() / pixels_per_cost);
}

void ClearRecorder::add_attachments(ClearItem& item, uint32_t attachments, const Clear& clear,
                                    const Framebuffer& framebuffer) {
  for_each_bit(attachments, [&](uint32_t index) {
    if (index == stencil_attachment) {
      clear_over(item, index, {.value = {clear.stencil}, .kept_bits = {0xffU & ~clear.stencil_write_mask}});
    } else if (index == depth_attachment) {
      const float depth = *clear.depth > 0 ? std::min(*clear.depth, 1.0f) : 0;
      clear_over(item, index, pack(index, framebuffer.depth.format, {{std::bit_cast<uint32_t>(depth)}, UINT8_MAX}));
    } else {
      clear_over(item, index, pack(index, framebuffer.colors[index].format, clear.colors[index]));
    }
  });
}

const AttachmentClear& ClearRecorder::pack(uint32_t attachment, Format format, const ColorClear& given) {
  PackedValue& last = last_values_[attachment];
  if (last.format != format || last.given.value != given.value || last.given.channels != given.channels)
    last = {format, given, pack_clear(format, given)};
  return last.packed;
}

}  // namespace tessera::render
