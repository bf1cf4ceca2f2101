#include "render/record/open_pass.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/problems.h"
#include "base/trace.h"

namespace tessera::render {
namespace {

constexpr size_t usual_objects = 16;
constexpr size_t initial_entries = 2 * usual_objects;

// A pass is cut at these sizes. That bounds its memory, and lets workers start while the rest is being recorded.
constexpr size_t max_items = 4096;
constexpr size_t max_arena_bytes = size_t{8} << 20;
constexpr size_t max_replaced_bytes = size_t{16} << 20;

constexpr uint32_t cuts_worth_a_warning = 8;

}  // namespace

void OpenPass::begin(const Framebuffer& framebuffer) {
  entries_.assign(initial_entries, {});
  entry_count_ = 0;
  auto pass = std::make_unique<RenderPass>(framebuffer);
  pass->uses.reserve(usual_objects);
  pass->kept_alive.reserve(usual_objects);
  for (uint32_t index = 0; index < attachment_count; ++index) {
    if (Image* image = attachment_at(framebuffer, index).image.get()) {
      pass->use(image, Access::write);
      entry_for(*image) = {image, written, {}};
    }
  }
  pass_ = std::move(pass);
}

void OpenPass::add(const PassItem& item, size_t cost) {
  pass_->items.push_back(item);
  add_cost(cost);
  if (has_hazard_) {
    return cut_short(
        "reads what it writes, such as a texture that is attached to the framebuffer, so each draw is "
        "a pass of its own");
  }
  if (pass_->items.size() >= max_items || pass_->arena.bytes_used() >= max_arena_bytes) close();
}

void OpenPass::add_alone(const DispatchItem& dispatch, size_t cost) {
  pass_->dispatch = &dispatch;
  add_cost(cost);
  close();
}

void OpenPass::hold_bytes(size_t size) {
  pass_->held_bytes += size;
  if (pass_->held_bytes >= max_replaced_bytes) close();
}

void OpenPass::close() {
  cuts_in_a_row_ = 0;
  if (!pass_) return;
  std::unique_ptr<RenderPass> pass = std::move(pass_);
  if (trace::is_on()) namer_.finish(*pass);
  ++generation_;
  has_hazard_ = has_stores_ = false;
  pass->held_bytes += pass->arena.bytes_used();
  if (!pass->items.empty() || pass->dispatch) device_->submit(std::move(pass));
}

void OpenPass::cut_short(const char* cause) {
  const uint32_t cuts = cuts_in_a_row_ + 1;
  close();
  cuts_in_a_row_ = cuts;
  if (cuts >= cuts_worth_a_warning && reports_problems()) report_slow_call(cause);
}

void OpenPass::note_use(Resource& resource, Usage usage, ByteRange bytes) {
  Entry& entry = entry_for(resource);
  entry.bytes = {std::min(entry.bytes.begin, bytes.begin), std::max(entry.bytes.end, bytes.end)};
  if ((entry.usage & usage) != 0) return;
  pass_->use(&resource, usage == read ? Access::read : Access::write);
  entry.usage |= usage;
  has_hazard_ |= !std::has_single_bit(entry.usage);
}

void OpenPass::use(Resource& resource, Access access, ByteRange bytes) {
  note_use(resource, access == Access::write ? written : read, bytes);
}

void OpenPass::store_to(Resource& resource, ByteRange bytes) {
  note_use(resource, stored, bytes);
  has_stores_ = true;
}

void OpenPass::store_to_image(Image& image) {
  if ((entry_for(image).usage & stored) != 0) return;
  store_to(image);
  pass_->stored_images.push_back(&image);
}

void OpenPass::sample(Image& image) {
  if ((entry_for(image).usage & read) != 0) return;
  use(image, Access::read);
  pass_->sampled_images.push_back(&image);
}

void OpenPass::keep_alive(const RefCounted& object) {
  Entry& entry = entry_for(object);
  if (entry.usage == 0) pass_->kept_alive.emplace_back(&object);
  entry.usage = held;
}

bool OpenPass::conflicts_with(const Resource& resource, Access access, ByteRange bytes) const {
  if (!pass_) return false;
  const Entry& entry = entries_[slot_of(&resource)];
  return (entry.usage & (written | stored | (access == Access::write ? read : 0))) != 0 &&
         bytes.begin < entry.bytes.end && entry.bytes.begin < bytes.end;
}

size_t OpenPass::slot_of(const RefCounted* object) const {
  const size_t mask = entries_.size() - 1;
  size_t slot = (reinterpret_cast<uintptr_t>(object) * 0x9e37'79b9'7f4a'7c15ULL) >> 40 & mask;
  while (entries_[slot].object && entries_[slot].object != object) slot = (slot + 1) & mask;
  return slot;
}

OpenPass::Entry& OpenPass::entry_for(const RefCounted& object) {
  if (2 * entry_count_ >= entries_.size()) {
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.object) entries_[slot_of(entry.object)] = entry;
    }
  }
  Entry& entry = entries_[slot_of(&object)];
  entry_count_ += entry.object == nullptr;
  entry.object = &object;
  return entry;
}

}  // namespace tessera::render
