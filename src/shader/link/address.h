#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "ir/builder.h"
#include "shader/memory_layout.h"
#include "shader/module.h"

namespace tessera::shader {

// Lays each record out once, however many of its members a program names. The types must outlive this.
class MemberOffsets {
 public:
  uint32_t find(const MemoryLayout& layout, const Type& record, uint32_t member);

 private:
  std::map<std::tuple<const Member*, Packing, bool>, std::vector<uint32_t>> offsets_;
};

// A part of a uniform, of a buffer variable or of a shared variable, and where it lies.
struct Address {
  MemberOffsets* member_offsets = nullptr;
  Storage storage = Storage::uniform;
  Type type;
  MemoryLayout layout;
  uint32_t first_buffer = 0;  // The slots of an array of blocks.
  uint32_t buffer_count = 1;
  ir::Int buffer;  // One of those.
  ir::Int offset;
  ir::Int opaque;           // The slot of its first sampler, or the first of its counters.
  ir::Int image;            // The slot of its first image.
  uint32_t row_stride = 0;  // Between the components of a column of a row-major matrix. Otherwise zero.

  Address part(const AccessStep& step) const;

  // Appends each component.
  void load(std::vector<ir::Value>& components) const;
  void store(std::span<const ir::Value> components) const;
  ir::Value atomic(const ir::Atomic& operation) const;
  ir::Int runtime_length() const;

 private:
  bool is_one_access() const;
  ir::Words read_words() const;
  ir::Words in_memory(FunctionRef<ir::Words(uint16_t slot)> access) const;
};

// An atomic counter is one Int: its buffer's slot, and below that its offset.
constexpr uint32_t counter_offset_bits = 16;

}  // namespace tessera::shader
