#pragma once

#include <cstddef>
#include <deque>
#include <span>

#include "render/buffer.h"

namespace tessera::render {

// Storage that buffers have moved on from, kept for the next that needs as much. New storage must be zeroed whole, but
// this only as far as it was written, and a program that streams often writes little of it.
class SpareStorage {
 public:
  // Holds `contents`, and zeros after them.
  Ref<BufferStorage> take(size_t size, std::span<const std::byte> contents);
  // The same, but the first `length` bytes hold anything, and are the caller's to fill.
  Ref<BufferStorage> take_to_fill(size_t size, size_t length);
  // Recorded work may still be using it.
  void give(Ref<BufferStorage> storage);

 private:
  std::deque<Ref<BufferStorage>> spares_;  // The oldest first.
  size_t bytes_ = 0;
};

}  // namespace tessera::render
