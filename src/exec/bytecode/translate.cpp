#include <algorithm>
#include <new>
#include <unordered_map>
#include <utility>

#include "exec/bytecode/bytecode.h"
#include "ir/analysis.h"

namespace tessera::exec {
namespace {

using ir::no_value;
using ir::Op;
using ir::OpClass;
using ir::Type;
using ir::ValueId;

uint32_t lane_bytes(Type type) { return ir::bit_width(type) == 64 ? 8 : 4; }

// Hands out the register that was freed last, which is the likeliest to be in the cache.
class RegisterFile {
 public:
  Register allocate(Type type, bool is_uniform) {
    const uint32_t stride = chunk_lanes * lane_bytes(type);
    std::vector<Register>& unused = unused_for(type, is_uniform);
    if (unused.empty()) return is_uniform ? Register(reserve(stride), 0) : allocate_array(type, 1);
    const Register reused = unused.back();
    unused.pop_back();
    return reused;
  }
  Register allocate_array(Type type, uint64_t length) {
    return {reserve(length * ir::max_lanes * lane_bytes(type)), chunk_lanes * lane_bytes(type)};
  }
  void release(Type type, Register freed) { unused_for(type, freed.is_uniform()).push_back(freed); }

  uint32_t reserve(uint64_t bytes) {
    if (bytes > UINT32_MAX - size_) throw std::bad_alloc();
    size_ += bytes;
    return size_ - bytes;
  }
  uint32_t size() const { return size_; }

 private:
  std::vector<Register>& unused_for(Type type, bool is_uniform) { return unused_[lane_bytes(type) / 8][is_uniform]; }

  std::vector<Register> unused_[2][2];
  uint32_t size_ = 0;
};

class Translator {
 public:
  Translator(const ir::Function& kernel, Isa isa)
      : kernel_(kernel), analysis_(kernel), isa_(isa), values_(kernel.size()) {}

  Bytecode run() {
    bytecode_.data = kernel_.data;
    bytecode_.find_lanes = find_lane_finder(isa_);
    bytecode_.steps.reserve(kernel_.size());
    find_lifetimes();
    for (ValueId id = 0; id < kernel_.size(); ++id) {
      translate(id);
      for (ValueId dead = values_[id].first_dying; dead != no_value; dead = values_[dead].next_dying) {
        registers_.release(kernel_[dead].type, values_[dead].home);
      }
      if (id < analysis_.prologue_size()) bytecode_.prologue_size = bytecode_.steps.size();
    }
    bytecode_.waiting_offset = registers_.reserve(max_depth_ * sizeof(LaneSet));
    bytecode_.scratch_size = registers_.size();
    return std::move(bytecode_);
  }

 private:
  struct ValueInfo {
    Register home;
    ValueId owner = no_value;  // The value whose register this one uses: itself, unless it only renames that.
    ValueId last_use = no_value;
    ValueId first_dying = no_value;  // Heads the list of the values whose last use is here.
    ValueId next_dying = no_value;
  };
  struct OpenConstruct {
    ValueId begin;
    uint32_t first_step;
    std::vector<uint32_t> skipping;  // The steps that skip to its next else or end.
  };

  bool only_renames(ValueId id) const {
    const Op op = kernel_[id].op;
    return op == Op::bitcast || (op == Op::zero_extend && kernel_[id].type != Type::i64) ||
           (op == Op::quad_swizzle && analysis_.shape(kernel_.operand(id, 0)) != ir::Shape::varying);
  }

  // A value that a loop uses, but does not define, lives to the end of that loop. The batches are such a loop.
  ValueId end_of_use(ValueId value, ValueId user, const std::vector<ValueId>& loops) const {
    if (value < analysis_.prologue_size() && user >= analysis_.prologue_size()) return kernel_.size() - 1;
    const auto outermost = std::upper_bound(loops.begin(), loops.end(), value);
    return outermost == loops.end() ? user : analysis_.end_of(*outermost);
  }

  void find_lifetimes() {
    std::vector<ValueId> loops;
    for (ValueId id = 0; id < kernel_.size(); ++id) {
      values_[id].owner = only_renames(id) ? values_[kernel_.operand(id, 0)].owner : id;
      values_[id].last_use = id;
      for (const ValueId operand : kernel_.operands(id)) {
        const ValueId owner = values_[operand].owner;
        // A word is loaded along with the others, wherever its `result` stands.
        const ValueId born = kernel_[owner].op == Op::result ? kernel_.operand(owner, 0) : owner;
        values_[owner].last_use = std::max(values_[owner].last_use, end_of_use(born, id, loops));
      }
      if (kernel_[id].op == Op::result) results_.emplace(kernel_.operand(id, 0), id);
      if (kernel_[id].op == Op::begin_loop) loops.push_back(id);
      if (!loops.empty() && id == analysis_.end_of(loops.back())) loops.pop_back();
    }
    for (ValueId id = 0; id < kernel_.size(); ++id) {
      if (kernel_[id].type == Type::none || kernel_[id].op == Op::array || values_[id].owner != id) continue;
      values_[id].next_dying = std::exchange(values_[values_[id].last_use].first_dying, id);
    }
  }

  Register home_of(ValueId id) const { return values_[values_[id].owner].home; }
  Register allocate(ValueId id, Type type) {
    return registers_.allocate(type, analysis_.shape(id) == ir::Shape::uniform);
  }

  void translate(ValueId id) {
    const ir::Instruction& instruction = kernel_[id];
    if (instruction.op == Op::nop || instruction.op == Op::result || values_[id].owner != id) return;
    if (instruction.op == Op::may_stop) return;  // Batches as wide as these seldom could.

    Step step{.immediate = instruction.immediate, .op = instruction.op, .type = instruction.type};
    for (uint32_t index = 0; index < instruction.operand_count; ++index) {
      step.in[index] = home_of(kernel_.operand(id, index));
      step.source = kernel_[kernel_.operand(id, index)].type;
    }
    if (instruction.op == Op::array) {
      step.out = values_[id].home = registers_.allocate_array(instruction.type, instruction.immediate);
    } else if (instruction.type != Type::none) {
      step.out = values_[id].home = allocate(id, instruction.type);
    }

    switch (ir::info(instruction.op).op_class) {
      case OpClass::control: complete_control(id, step); break;
      case OpClass::load:
      case OpClass::store: complete_access(id, step); break;
      case OpClass::storage: complete_storage(id, step); break;
      case OpClass::synchronisation: step.run = find_synchronising_handler(step.op); break;
      default:
        if (step.op == Op::data) {
          step.op = Op::constant;
          step.immediate = reinterpret_cast<uintptr_t>(bytecode_.data.data() + step.immediate);
        }
        step.run = step.op == Op::is_overdue ? find_synchronising_handler(step.op) : find_lane_handler(step, isa_);
    }
    bytecode_.steps.push_back(step);
  }

  void complete_access(ValueId id, Step& step) {
    step.is_quad_uniform = analysis_.shape(id) == ir::Shape::quad;
    if (!kernel_[id].has(ir::Flags::all_lanes) && analysis_.shape(id) != ir::Shape::uniform) {
      const bool by_quads = step.op == Op::load_quad || step.is_quad_uniform;
      step.reach = by_quads ? Step::active_quads : Step::active_lanes;
    }
    if (step.op == Op::load_record || step.op == Op::load_quad) allocate_words(id, step);
    step.run = find_memory_handler(step);
  }

  // The words that nothing wants go to `out`, which is free again after this step.
  void allocate_words(ValueId id, Step& step) {
    step.out = allocate(id, Type::i32);
    std::fill(step.in.begin() + Step::first_word, step.in.end(), step.out);
    const auto [first, end] = results_.equal_range(id);
    for (auto entry = first; entry != end; ++entry) {
      const ValueId result = entry->second;
      step.in[Step::first_word + kernel_[result].immediate] = values_[result].home = allocate(id, Type::i32);
    }
    registers_.release(Type::i32, step.out);
  }

  void complete_storage(ValueId id, Step& step) {
    if (step.op == Op::read_element || step.op == Op::write_element) {
      step.immediate = kernel_[kernel_.operand(id, 0)].immediate;
    } else if (step.op == Op::write || step.op == Op::carry) {
      step.out = std::exchange(step.in[0], step.in[1]);
      step.type = step.source;
      if (analysis_.is_divergent(id)) step.reach = Step::active_lanes;
    }
    step.run = step.op >= Op::array ? find_memory_handler(step) : find_lane_handler(step, isa_);
  }

  void complete_control(ValueId id, Step& step) {
    const uint32_t index = bytecode_.steps.size();
    const bool ends_loop = step.op == Op::end && kernel_[open_.back().begin].op == Op::begin_loop;
    step.run = find_control_handler(step.op, ends_loop);
    if (step.op == Op::begin_else || step.op == Op::end) {
      for (const uint32_t earlier : open_.back().skipping) bytecode_.steps[earlier].skip = index - earlier;
      open_.back().skipping.clear();
    } else if (step.op != Op::exit) {
      open_.push_back({id, index + 1, {}});
      max_depth_ = std::max(max_depth_, open_.size());
    }

    const auto construct = step.op != Op::exit
                               ? open_.end() - 1
                               : std::ranges::lower_bound(open_, kernel_.operand(id, 0), {}, &OpenConstruct::begin);
    step.immediate = construct - open_.begin();
    if (ends_loop) step.immediate |= uint64_t{index - construct->first_step} << 32;
    if (step.op == Op::end) open_.pop_back();
    if (!open_.empty()) open_.back().skipping.push_back(index);
  }

  const ir::Function& kernel_;
  const ir::Analysis analysis_;
  const Isa isa_;
  std::vector<ValueInfo> values_;
  std::unordered_multimap<ValueId, ValueId> results_;  // Of each load of several words. No two are equal.
  RegisterFile registers_;
  std::vector<OpenConstruct> open_;
  size_t max_depth_ = 0;
  Bytecode bytecode_;
};

}  // namespace

Bytecode translate(const ir::Function& kernel, Isa isa) { return Translator(kernel, isa).run(); }

}  // namespace tessera::exec
