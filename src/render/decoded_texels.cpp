#include "render/decoded_texels.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/problems.h"
#include "base/process_mutex.h"
#include "format/block_codec.h"
#include "render/transfer/image_box.h"

namespace tessera::render {
namespace {

constexpr size_t cache_budget = size_t{256} << 20;
// What a program is still drawing with stays, even past the budget: it would only be decoded again in every frame.
constexpr std::chrono::seconds least_idle_time{5};

Ref<Image> make_copy(const Image& blocks, Format format) {
  ImageShape shape = blocks.shape();
  shape.format = format_info(format).decoded;
  return make_ref<Image>(shape);
}

void for_each_block_row(const ImageBox& touched, void (*visit)(const BlockRow&)) {
  const FormatInfo& format = format_info(touched.format());
  const ImageBox box = cover_blocks(touched, format.block_width, format.block_height);
  const Rows blocks = rows_of(box);
  const Rows texels = rows_of(decoded_box(box));
  // Coding a texel takes several times as long as moving one.
  const size_t effort = size_t{box.width} * format.block_height * 16;
  for_each_row(block_bytes_of(box).height, box.layers, effort, [&](uint32_t row, uint32_t layer) {
    const uint32_t y = row * format.block_height;
    visit({.format = format.format,
           .blocks = blocks.row(row, layer),
           .texels = texels.row(y, layer),
           .texel_row_pitch = static_cast<size_t>(texels.row_pitch),
           .width = box.width,
           .height = std::min<uint32_t>(format.block_height, box.height - y)});
  });
}

}  // namespace

// The copies that hold memory, in the order of their last use.
struct DecodedTexels::Cache {
  void remove(DecodedTexels& texels) {
    if (texels.counted_bytes_ == 0) return;
    (texels.older_ ? texels.older_->newer_ : oldest) = texels.newer_;
    (texels.newer_ ? texels.newer_->older_ : newest) = texels.older_;
    bytes -= std::exchange(texels.counted_bytes_, 0);
  }

  void make_newest(DecodedTexels& texels) {
    remove(texels);
    texels.older_ = std::exchange(newest, &texels);
    texels.newer_ = nullptr;
    (texels.older_ ? texels.older_->newer_ : oldest) = &texels;
    texels.counted_bytes_ = texels.own_->memory().size() * (texels.reinterpreted_ ? 2 : 1);
    texels.last_use_ = Clock::now();
    bytes += texels.counted_bytes_;
  }

  ProcessMutex mutex;
  DecodedTexels* oldest = nullptr;
  DecodedTexels* newest = nullptr;
  size_t bytes = 0;
};
constinit DecodedTexels::Cache DecodedTexels::cache;

DecodedTexels::DecodedTexels(Image& blocks) : blocks_(blocks), own_(make_copy(blocks, blocks.format())) {}

DecodedTexels::~DecodedTexels() {
  const std::lock_guard lock(cache.mutex);
  cache.remove(*this);
}

bool DecodedTexels::has_view(Format format) const { return is_own(format) || reinterpreted_; }

void DecodedTexels::add_view(Format format) {
  Ref<Image> copy = make_copy(blocks_, format);
  const std::lock_guard lock(mutex_);
  reinterpreted_ = std::move(copy);
  reinterpreted_format_ = format;
  current_levels_ = 0;
}

void DecodedTexels::decode(const ImageBox& box) const {
  for (const Format format : {blocks_.format(), reinterpreted_format_}) {
    ImageBox seen = box;
    seen.seen_as = format;
    if (format != Format::none) for_each_block_row(seen, decode_blocks);
  }
}

void DecodedTexels::decode_levels(uint32_t levels) {
  const std::lock_guard lock(mutex_);
  for_each_bit(levels & ~current_levels_ & ((1U << blocks_.shape().levels) - 1), [&](unsigned level) {
    decode(whole_level(blocks_, level));
    current_levels_ |= 1U << level;
  });
}

void DecodedTexels::note_change(const ImageBox& box) {
  const std::lock_guard lock(mutex_);
  const uint32_t level = current_levels_ & 1U << box.level;
  // First, so that the level is not taken for current if decoding fails.
  current_levels_ &= ~level;
  if (level == 0 || box.extent().size() == whole_level(blocks_, box.level).extent().size()) return;
  decode(box);
  current_levels_ |= level;
}

void DecodedTexels::encode(const ImageBox& box) {
  if (reports_problems()) {
    report_problem(
        "slow path: a compressed texture is given plain pixels, which have to be compressed; "
        "give it blocks, or a plain format");
  }
  for_each_block_row(box, encode_blocks);
  note_change(box);
}

size_t DecodedTexels::trim(size_t budget, Clock::time_point cutoff) {
  const std::lock_guard lock(cache.mutex);
  for (DecodedTexels* next = cache.oldest; next && cache.bytes > budget && next->last_use_ < cutoff;) {
    DecodedTexels& texels = *std::exchange(next, next->newer_);
    const std::unique_lock own_lock(texels.mutex_, std::try_to_lock);
    if (texels.users_ != 0 || !own_lock) continue;
    cache.remove(texels);
    texels.current_levels_ = 0;
    texels.own_->memory().discard();
    if (texels.reinterpreted_) texels.reinterpreted_->memory().discard();
  }
  return cache.bytes;
}

DecodedUse::DecodedUse(DecodedTexels* texels) : texels_(texels) {
  if (!texels_) return;
  const std::lock_guard lock(DecodedTexels::cache.mutex);
  ++texels_->users_;
  DecodedTexels::cache.make_newest(*texels_);
}

// It delegates so that the destructor runs if decoding throws.
DecodedUse::DecodedUse(Image& image, uint32_t levels) : DecodedUse(image.decoded()) {
  if (!texels_) return;
  DecodedTexels::trim(cache_budget, DecodedTexels::Clock::now() - least_idle_time);
  texels_->decode_levels(levels);
}

DecodedUse::~DecodedUse() {
  if (!texels_) return;
  const std::lock_guard lock(DecodedTexels::cache.mutex);
  --texels_->users_;
}

}  // namespace tessera::render
