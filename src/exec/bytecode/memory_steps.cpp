#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/arithmetic.h"
#include "base/check.h"
#include "exec/bytecode/bytecode.h"

namespace tessera::exec {
namespace {

using ir::Op;

// The lane that holds an element of memory.
template <class Element>
using LaneFor = std::conditional_t<sizeof(Element) == 8, uint64_t, uint32_t>;

template <class Element>
Element read(const std::byte* address) {
  Element element;
  std::memcpy(&element, address, sizeof(element));
  return element;
}

template <class Element>
void write(std::byte* address, Element element) {
  std::memcpy(address, &element, sizeof(element));
}

uint32_t size_of(const Step& step) { return step.immediate >> 32; }

std::byte* base_of(const Step& step, const Machine& machine) {
  return reinterpret_cast<std::byte*>(*machine.chunk<uint64_t>(step.in[0])) + static_cast<int32_t>(step.immediate);
}

// Where each lane accesses.
class Addresses {
 public:
  Addresses(const Step& step, const Machine& machine)
      : base_(base_of(step, machine)),
        offsets_(machine.chunk<int32_t>(step.in[1])),
        lane_mask_(step.in[1].is_uniform() ? 0 : ~0U) {
    if (step.op != Op::load_quad && step.op != Op::store_quad) return;
    lane_mask_ &= ~3U;
    spacing_ = size_of(step);
  }

  std::byte* operator[](uint32_t lane) const { return base_ + offsets_[lane & lane_mask_] + (lane & 3) * spacing_; }

 private:
  std::byte* base_;
  const int32_t* offsets_;
  uint32_t lane_mask_;
  uint32_t spacing_ = 0;  // Between the lanes of a quad that share an offset.
};

LaneSet lanes_reached(const Step& step, const Machine& machine) {
  if (step.reach == Step::all_lanes) return ~LaneSet{0};
  if (step.reach == Step::active_lanes) return machine.active;
  const LaneSet pairs = machine.active | machine.active >> 1;
  return ((pairs | pairs >> 2) & 0x1111'1111'1111'1111) * 0xf;
}

// Sets each lane of `result` to fetch(lane), or to zero if it is not in `lanes`.
template <class Lane, class Fetch>
void fill_lanes(const Machine& machine, Register result, LaneSet lanes, Fetch fetch) {
  Lane* const out = machine.chunk<Lane>(result);
  const uint32_t count = machine.lanes_of(result);
  if (result.is_uniform()) {
    std::fill_n(out, chunk_lanes, fetch(0));
  } else if (lanes == ~LaneSet{0}) {
    for (size_t lane = 0; lane < count; ++lane) out[lane] = fetch(lane);
  } else {
    std::fill_n(out, count, 0);
    for_each_bit(lanes, [&](uint32_t lane) { out[lane] = fetch(lane); });
  }
}

// The same, for a result and a set of lanes that are quad-uniform.
template <class Lane, class Fetch>
void fill_quads(const Machine& machine, Register result, LaneSet lanes, Fetch fetch) {
  Lane* const out = machine.chunk<Lane>(result);
  for (size_t lane = 0, count = machine.lanes_of(result); lane < count; lane += 4, lanes >>= 4) {
    std::fill_n(out + lane, 4, (lanes & 1) != 0 ? fetch(lane) : 0);
  }
}

// The steps whose elements are of one size.
template <class Element>
struct Steps {
  using Lane = LaneFor<Element>;

  static void gather(const Step& step, const Machine& machine, Register result, uint32_t displacement) {
    const LaneSet lanes = lanes_reached(step, machine);
    if (step.op == Op::load_quad) {
      const Addresses addresses(step, machine);
      return fill_lanes<Lane>(machine, result, lanes,
                              [&](uint32_t lane) { return read<Element>(addresses[lane] + displacement); });
    }
    const std::byte* const base = base_of(step, machine) + displacement;
    const int32_t* const offsets = machine.chunk<int32_t>(step.in[1]);
    const auto fetch = [=](size_t lane) { return read<Element>(base + offsets[lane]); };
    if (step.is_quad_uniform) return fill_quads<Lane>(machine, result, lanes, fetch);
    fill_lanes<Lane>(machine, result, lanes, fetch);
  }

  static const Step* load(const Step& step, Machine& machine) {
    gather(step, machine, step.out, 0);
    return step.next();
  }

  static const Step* load_words(const Step& step, Machine& machine) {
    for (uint32_t word = 0; word * sizeof(Element) < size_of(step); ++word) {
      const Register result = step.in[Step::first_word + word];
      if (result.offset() != step.out.offset()) gather(step, machine, result, word * sizeof(Element));
    }
    return step.next();
  }

  static const Step* store(const Step& step, Machine& machine) {
    const Addresses addresses(step, machine);
    const uint32_t count = size_of(step) / sizeof(Element);
    for_each_bit(machine.active & machine.lanes_in(step.in[2]), [&](uint32_t lane) {
      for (uint32_t index = 0; index < count; ++index) {
        const Lane value = machine.lane<Lane>(step.in[Step::first_word + index], lane);
        write<Element>(addresses[lane] + index * sizeof(Element), value);
      }
    });
    return step.next();
  }

  static const Step* load_item(const Step& step, Machine& machine) {
    const std::byte* const items = base_of(step, machine) + machine.first_item * sizeof(Element);
    fill_lanes<Lane>(machine, step.out, lanes_reached(step, machine),
                     [=](size_t lane) { return read<Element>(items + lane * sizeof(Element)); });
    return step.next();
  }

  static const Step* load_quad_item(const Step& step, Machine& machine) {
    const std::byte* const items = base_of(step, machine) + machine.first_item / 4 * sizeof(Element);
    fill_quads<Lane>(machine, step.out, lanes_reached(step, machine),
                     [=](size_t lane) { return read<Element>(items + lane / 4 * sizeof(Element)); });
    return step.next();
  }

  static const Step* store_item(const Step& step, Machine& machine) {
    std::byte* const items = base_of(step, machine) + machine.first_item * sizeof(Element);
    const bool is_prefix = (machine.active & (machine.active + 1)) == 0;
    if (sizeof(Element) == sizeof(Lane) && is_prefix && !step.in[1].is_uniform()) {
      std::memcpy(items, machine.chunk(step.in[1]), std::bit_width(machine.active) * sizeof(Element));
    } else {
      for_each_bit(machine.active, [&](uint32_t lane) {
        write<Element>(items + lane * sizeof(Element), machine.lane<Lane>(step.in[1], lane));
      });
    }
    return step.next();
  }

  // An array is a row of lanes for each element.
  static Lane& element(const Step& step, const Machine& machine, uint32_t lane) {
    const uint64_t index = std::min<uint64_t>(machine.lane(step.in[1], lane), step.immediate - 1);
    return machine.chunk<Lane>(step.in[0])[index * ir::max_lanes + lane];
  }

  static const Step* array(const Step& step, Machine& machine) {
    std::fill_n(machine.chunk<Lane>(step.out), step.immediate * ir::max_lanes, 0);
    return step.next();
  }

  static const Step* read_element(const Step& step, Machine& machine) {
    if (step.in[1].is_uniform()) {
      std::copy_n(&element(step, machine, 0), machine.lanes_of(step.out), machine.chunk<Lane>(step.out));
    } else {
      fill_lanes<Lane>(machine, step.out, ~LaneSet{0}, [&](uint32_t lane) { return element(step, machine, lane); });
    }
    return step.next();
  }

  static const Step* write_element(const Step& step, Machine& machine) {
    for_each_bit(machine.active,
                 [&](uint32_t lane) { element(step, machine, lane) = machine.lane<Lane>(step.in[2], lane); });
    return step.next();
  }

  static Handler find(Op op) {
    switch (op) {
      case Op::load: return load;
      case Op::load_record:
      case Op::load_quad: return load_words;
      case Op::store:
      case Op::store_record:
      case Op::store_quad: return store;
      case Op::load_item: return load_item;
      case Op::load_quad_item: return load_quad_item;
      case Op::store_item: return store_item;
      case Op::array: return array;
      case Op::read_element: return read_element;
      case Op::write_element: return write_element;
      default: unreachable();
    }
  }
};

uint32_t element_size(const Step& step) {
  if (step.op >= Op::array) return ir::bit_width(step.type == ir::Type::none ? step.source : step.type) == 64 ? 8 : 4;
  return step.op >= Op::load_record && step.op <= Op::store_quad ? std::min(size_of(step), 4U) : size_of(step);
}

}  // namespace

Handler find_memory_handler(const Step& step) {
  switch (element_size(step)) {
    case 1: return Steps<uint8_t>::find(step.op);
    case 2: return Steps<uint16_t>::find(step.op);
    case 4: return Steps<uint32_t>::find(step.op);
    default: return Steps<uint64_t>::find(step.op);
  }
}

}  // namespace tessera::exec
