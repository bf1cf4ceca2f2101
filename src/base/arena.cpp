#include "base/arena.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/spare_list.h"

namespace tessera {
namespace {

constexpr size_t standard_size = size_t{1} << 20;

SpareList<MemoryBlock>& spare_blocks() {
  // More than a full queue of small passes holds, with the geometry of the one that is running.
  static auto* const spares = new SpareList<MemoryBlock>(48);
  return *spares;
}

}  // namespace

void Arena::rewind(std::byte* position) {
  if (position < block_start() || position > next_) return;
  next_ = block_start() + round_up(static_cast<size_t>(position - block_start()), alignment);
}

void Arena::reset() {
  // In reverse, so that the next arena starts with the block that is the most likely to be resident.
  for (; !blocks_.empty(); blocks_.pop_back()) {
    if (blocks_.back().size() == standard_size) spare_blocks().give(std::move(blocks_.back()));
  }
  full_bytes_ = 0;
  next_ = end_ = nullptr;
}

void Arena::start_block(size_t least_size) {
  MemoryBlock block = least_size <= standard_size ? spare_blocks().take() : MemoryBlock();
  if (!block.data()) block = MemoryBlock(std::max(least_size, standard_size));
  const size_t used = bytes_used();
  blocks_.push_back(std::move(block));
  full_bytes_ = used;
  next_ = block_start();
  end_ = next_ + blocks_.back().size();
}

}  // namespace tessera
