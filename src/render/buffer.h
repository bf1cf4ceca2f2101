#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/memory_block.h"
#include "render/resource.h"

namespace tessera::render {

// Kernels address memory with 32-bit offsets. Larger buffers and images are refused with std::bad_alloc.
constexpr size_t max_storage_size = (size_t{1} << 31) - 4096;

// The bytes of a buffer at one time. Commands hold this rather than the Buffer, which may move on to new storage.
class BufferStorage final : public Resource {
 public:
  explicit BufferStorage(size_t size);

  std::byte* data() const { return memory_.data(); }
  size_t size() const { return memory_.size(); }
  // False for a range that was checked against the buffer only if another thread has just made it smaller.
  bool contains(size_t offset, size_t length) const { return offset <= size() && length <= size() - offset; }

  // Nothing has been stored at or past this offset, so no recorded draw can be relying on those bytes.
  size_t defined_size = 0;
  // Parts of it are replaced between draws, so it is worth working out which vertices each draw reads.
  bool is_streamed = false;
  void note_write() override { defined_size = size(); }
  void note_write_up_to(size_t end) { defined_size = std::max(defined_size, std::min(end, size())); }

 private:
  MemoryBlock memory_;
};

// Starts empty. Its size and contents change through a Recorder.
class Buffer final : public RefCounted {
 public:
  Buffer() : storage_(make_ref<BufferStorage>(0)) {}

  // Another thread may replace the storage, unless the caller holds Device::buffer_storage_mutex or no other context
  // knows the buffer. Recorder::hold_storage is safe anywhere.
  BufferStorage& storage() const { return *storage_; }
  size_t size() const { return size_.load(std::memory_order_relaxed); }

  // The program replaces a few bytes that it has just drawn with, as when it draws text glyph by glyph. Draws then take
  // a copy of their vertices if those are as few, and so leave the buffer free for the next write.
  bool is_rewritten() const { return is_rewritten_.load(std::memory_order_relaxed); }
  static constexpr size_t max_rewritten_bytes = 16 << 10;

 private:
  friend class Recorder;

  Ref<BufferStorage> storage_;
  std::atomic<size_t> size_ = 0;
  std::atomic<bool> mapped_ = false;  // Mapped storage never moves.
  std::atomic<bool> is_rewritten_ = false;
};

// The part of a range that lies outside its buffer at the time of a draw is ignored.
struct BufferRange {
  Ref<Buffer> buffer;
  size_t offset = 0;
  size_t size = SIZE_MAX;

  bool operator==(const BufferRange&) const = default;
};

}  // namespace tessera::render
