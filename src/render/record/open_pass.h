#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "render/device.h"
#include "render/pass.h"
#include "render/record/pass_namer.h"

namespace tessera::render {

struct ByteRange {
  size_t begin = 0;
  size_t end = SIZE_MAX;
};
constexpr ByteRange no_bytes{SIZE_MAX, 0};

// The pass that a recorder is adding to, and what its items use. A pass's items run overlapped, so one that conflicts
// with an earlier one must start a new pass.
class OpenPass {
 public:
  explicit OpenPass(Ref<Device> device) : device_(std::move(device)) {}

  Device& device() const { return *device_; }

  // Changes whenever a pass closes, taking all that was recorded in its arena with it.
  uint64_t generation() const { return generation_; }
  bool has_items() const { return pass_ && !pass_->items.empty(); }
  PassItem last_item() const { return has_items() ? pass_->items.back() : PassItem{}; }

  void open(const Framebuffer& framebuffer) {
    if (!pass_) begin(framebuffer);
  }
  Arena& arena() const { return pass_->arena; }
  void add(const PassItem& item, size_t cost);
  void add_cost(size_t cost) { pass_->cost += cost; }         // For a last item that has grown.
  void add_alone(const DispatchItem& dispatch, size_t cost);  // Closes the pass.
  void close();
  // Closes a pass that the program would go on with. If that keeps happening, `cause` is reported as a slow path.
  void cut_short(const char* cause);
  // Notes memory that only the pass now keeps alive. It closes if that is too much.
  void hold_bytes(size_t size);

  // These note what the next item needs. A use that conflicts with another sets has_hazard().
  void use(Resource& resource, Access access, ByteRange bytes = {});
  void sample(Image& image);
  // Stores by shaders. Only a memory barrier orders those of different draws.
  void store_to(Resource& resource, ByteRange bytes = {});
  void store_to_image(Image& image);
  void keep_alive(const RefCounted& object);
  bool has_hazard() const { return has_hazard_; }
  bool has_stores() const { return has_stores_; }

  // Whether an access from outside the pass has to come after it.
  bool conflicts_with(const Resource& resource, Access access, ByteRange bytes = {}) const;

  void name_framebuffer(std::string_view name) { namer_.set_framebuffer(name); }
  void name_groups(std::string_view names) { namer_.set_groups(pass_.get(), names); }

 private:
  enum Usage : uint8_t { held = 1, read = 2, written = 4, stored = 8 };
  struct Entry {
    const RefCounted* object = nullptr;
    uint8_t usage = 0;
    ByteRange bytes = no_bytes;  // Holds all that are used.
  };

  void begin(const Framebuffer& framebuffer);
  void note_use(Resource& resource, Usage usage, ByteRange bytes);
  size_t slot_of(const RefCounted* object) const;
  Entry& entry_for(const RefCounted& object);

  Ref<Device> device_;
  std::unique_ptr<RenderPass> pass_;
  uint64_t generation_ = 1;
  bool has_hazard_ = false;
  bool has_stores_ = false;
  std::vector<Entry> entries_;  // A hash table with linear probing, never more than half full.
  size_t entry_count_ = 0;
  uint32_t cuts_in_a_row_ = 0;
  PassNamer namer_;
};

}  // namespace tessera::render
