#pragma once

// The interpreter's form of a kernel: a list of steps over registers in the caller's scratch memory.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/settings.h"
#include "exec/stopwatch.h"
#include "ir/function.h"

namespace tessera::exec {

// A step works through its batch in chunks of lanes, so a short batch costs less.
constexpr uint32_t chunk_lanes = 16;
constexpr uint32_t chunk_bytes = chunk_lanes * sizeof(uint32_t);

// A lane is a uint64_t for a 64-bit type and a zero-extended uint32_t for the rest. A uniform register is one chunk of
// equal lanes with a stride of zero, so that the same code serves every mix of uniform and varying operands.
class Register {
 public:
  Register() = default;
  Register(uint32_t offset, uint32_t stride) : bits_(offset | stride / chunk_bytes) {}

  uint32_t offset() const { return bits_ / chunk_bytes * chunk_bytes; }
  uint32_t stride() const { return bits_ % chunk_bytes * chunk_bytes; }  // In bytes, from one chunk to the next.
  bool is_uniform() const { return stride() == 0; }

 private:
  uint32_t bits_ = 0;
};

// A bit for each lane of a batch.
using LaneSet = uint64_t;

// Gives the lanes in which a varying mask is set.
using LaneFinder = LaneSet (*)(const uint32_t* mask, uint32_t chunk_count);
LaneFinder find_lane_finder(Isa isa);

// The state of one call.
struct Machine {
  std::byte* scratch = nullptr;
  LaneSet* waiting = nullptr;  // For each depth of nesting, the lanes that resume at the next else or end there.
  const void* arguments = nullptr;
  LaneFinder find_lanes = nullptr;
  uint32_t first_item = 0;
  uint32_t chunk_count = 0;
  LaneSet active = 0;
  Stopwatch stopwatch;

  uint32_t chunks_of(Register result) const { return result.is_uniform() ? 1 : chunk_count; }
  uint32_t lanes_of(Register result) const { return chunks_of(result) * chunk_lanes; }

  template <class Lane = uint32_t>
  Lane* chunk(Register source, size_t index = 0) const {
    return reinterpret_cast<Lane*>(scratch + source.offset() + index * source.stride());
  }
  template <class Lane = uint32_t>
  Lane& lane(Register source, uint32_t index) const {
    return chunk<Lane>(source)[source.is_uniform() ? 0 : index];
  }
  LaneSet lanes_in(Register mask) const {
    return mask.is_uniform() ? LaneSet{0} - *chunk(mask) : find_lanes(chunk(mask), chunk_count);
  }
};

struct Step;
// Returns the step to run next.
using Handler = const Step* (*)(const Step& step, Machine& machine);

struct Step {
  static constexpr size_t first_word = 3;  // In `in`, where an access to several words has them, to load or store.

  Handler run = nullptr;
  // As in the instruction, but the length for the steps of an array. For control it is the depth of the construct,
  // and in the high half, at the end of a loop, the number of steps back to its top.
  uint64_t immediate = 0;
  Register out;  // Never one of `in`, unless it is a variable.
  std::array<Register, first_word + 4> in{};
  int32_t skip = 0;  // For control: how many steps ahead to go when no lane is active.
  ir::Op op = ir::Op::nop;
  ir::Type type = ir::Type::none;
  ir::Type source = ir::Type::none;  // The type of the last operand.
  // Which lanes a load reads, or a write writes.
  enum Reach : uint8_t { all_lanes, active_quads, active_lanes } reach = all_lanes;
  bool is_quad_uniform = false;  // Of a load.

  const Step* next() const { return this + 1; }
};

struct Bytecode {
  std::vector<Step> steps;
  uint32_t prologue_size = 0;  // The steps that run once for each call.
  std::vector<uint8_t> data;
  LaneFinder find_lanes = nullptr;
  uint32_t waiting_offset = 0;
  size_t scratch_size = 0;
};

Bytecode translate(const ir::Function& kernel, Isa isa);

// The handler for a step that is complete but for that.
Handler find_lane_handler(const Step& step, Isa isa);  // Arithmetic, variables, and what works across lanes.
Handler find_memory_handler(const Step& step);         // Memory and arrays.
Handler find_synchronising_handler(ir::Op op);         // What other threads can see.
Handler find_control_handler(ir::Op op, bool ends_loop);

}  // namespace tessera::exec
