#include "base/memory_block.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/arithmetic.h"

namespace tessera {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

void advise_whole_pages(std::byte* data, size_t size, size_t page, int advice) {
  const size_t skipped = round_up(reinterpret_cast<uintptr_t>(data), page) - reinterpret_cast<uintptr_t>(data);
  if (size >= skipped + page) madvise(data + skipped, (size - skipped) / page * page, advice);
}

}  // namespace

MemoryBlock::MemoryBlock(size_t size) : size_(size) {
  constexpr size_t overhead = 2 * slack + alignment;
  if (size <= SIZE_MAX - overhead) allocation_ = std::calloc(size + overhead, 1);
  if (!allocation_) throw std::bad_alloc();
  const auto address = reinterpret_cast<uintptr_t>(allocation_);
  data_ = static_cast<std::byte*>(allocation_) + (round_up(address + slack, alignment) - address);
  // Tiles and samplers stride across rows, which with small pages costs a TLB entry for every row or two.
  advise_whole_pages(data_, size, huge_page, MADV_HUGEPAGE);
}

MemoryBlock::~MemoryBlock() { std::free(allocation_); }

void MemoryBlock::discard() { advise_whole_pages(data_, size_, static_cast<size_t>(getpagesize()), MADV_DONTNEED); }

void MemoryBlock::swap(MemoryBlock& other) noexcept {
  std::swap(allocation_, other.allocation_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
}

}  // namespace tessera
