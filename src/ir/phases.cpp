#include "ir/phases.h"

#include <algorithm>
#include <new>

#include "ir/analysis.h"
#include "ir/emitter.h"
#include "ir/passes.h"

namespace tessera::ir {
namespace {

constexpr uint32_t no_home = ~0U;

// Masks are kept as words.
Type stored_type(Type type) { return type == Type::mask ? Type::i32 : type; }
uint32_t rows_for(Type type) { return bit_width(type) == 64 ? 2 : 1; }

// Where the cuts are, and where in the frame each value that crosses one is kept.
class Plan {
 public:
  explicit Plan(const Function& kernel)
      : analysis(kernel, Span::call),
        is_cut_open(kernel.size()),
        phase_of(kernel.size()),
        homes(kernel.size(), no_home) {
    find_cuts(kernel);
    if (!has_idle_lanes) find_recomputed(kernel);
    for (ValueId id = 0; id < kernel.size(); ++id) {
      for (const ValueId operand : kernel.operands(id)) {
        const bool crosses = operand >= analysis.prologue_size() && phase_of[operand] != phase_of[id];
        if (crosses && homes[operand] == no_home && !is_recomputed[operand] && !begins_construct(kernel[operand].op))
          find_home(kernel, operand);
      }
    }
  }

  bool is_uniform(ValueId id) const { return analysis.shape(id) == Shape::uniform; }
  uint32_t phase_after(ValueId cut) const { return phase_of[cut] + 1; }

  const Analysis analysis;
  std::vector<bool> is_cut_open;  // For the begin of a construct: it holds a barrier.
  std::vector<bool> is_recomputed = std::vector<bool>(is_cut_open.size());  // By each phase that needs it.
  bool has_idle_lanes = false;
  std::vector<uint32_t> phase_of;
  std::vector<uint32_t> homes;  // A place in the banks, or a first row.
  std::vector<ValueId> starts;  // Of each phase, and then the kernel's end.
  PhasedKernel result;

 private:
  void find_cuts(const Function& kernel) {
    for (ValueId id = 0; id < kernel.size(); ++id) {
      if (kernel[id].op != Op::barrier) continue;
      has_idle_lanes |= !kernel[id].has(Flags::all_lanes);
      for (ValueId outer = analysis.parent(id); outer != no_value; outer = analysis.parent(outer)) {
        is_cut_open[outer] = true;
        result.may_diverge |= analysis.is_divergent(outer);
      }
    }
    has_idle_lanes |= result.may_diverge;
    starts.push_back(analysis.prologue_size());
    for (ValueId id = 0; id < kernel.size(); ++id) {
      phase_of[id] = starts.size() - 1;
      const Op op = kernel[id].op;
      const bool ends_arm = closes_scope(op) && is_cut_open[analysis.parent(id)];
      if (op == Op::barrier || ends_arm || (op == Op::begin_loop && is_cut_open[id])) starts.push_back(id + 1);
    }
    starts.push_back(kernel.size());
  }

  // Short computations from the item's number alone: the compiler can then see how they vary from lane to lane.
  void find_recomputed(const Function& kernel) {
    constexpr uint32_t most_operations = 12;
    std::vector<uint32_t> operations(kernel.size());
    for (ValueId id = analysis.prologue_size(); id < kernel.size(); ++id) {
      const bool is_pure = kernel[id].op == Op::item_index || info(kernel[id].op).op_class == OpClass::arithmetic;
      operations[id] = is_pure && !is_float(kernel[id].type) ? 1 : most_operations + 1;
      for (const ValueId operand : kernel.operands(id))
        operations[id] += std::min(operations[operand], most_operations);
      is_recomputed[id] = operations[id] <= most_operations;
    }
  }

  void find_home(const Function& kernel, ValueId id) {
    if (is_uniform(id)) {
      homes[id] = result.bank_size++;
      return;
    }
    homes[id] = result.row_count;
    result.row_count += rows_for(kernel[id].type) * (kernel[id].op == Op::array ? kernel[id].immediate : 1);
    if (result.row_count > INT32_MAX) throw std::bad_alloc();
  }
};

// Emits one phase into a builder of its own.
class PhaseWriter {
 public:
  PhaseWriter(const Function& kernel, const Plan& plan, uint32_t phase, std::vector<ValueId>& values)
      : kernel_(kernel),
        plan_(plan),
        phase_(phase),
        start_(plan.starts[phase]),
        end_(plan.starts[phase + 1]),
        values_(values) {
    emitter_.add_data(kernel.data);
  }

  Phase write() {
    for (ValueId id = 0; id < plan_.analysis.prologue_size(); ++id) copy(id);
    if (plan_.result.may_diverge) is_running_ = load_item<UInt>(row(0)) == header<UInt>(offsetof(Frame, phase));
    restore_operands();
    if_then(is_running_, [&] {
      block([&](Label done) {
        done_ = done;
        for (ValueId id = start_; id < end_; ++id) translate(id);
        go_to(next_phase(), true);
      });
    });
    return {builder_.finish(), is_uniform()};
  }

 private:
  template <class V>
  static V header(size_t offset) {
    return load<V>(arguments(), static_cast<int32_t>(offset), Access::invariant);
  }
  static Int row_bytes() { return header<Int>(offsetof(Frame, row_bytes)); }
  static Pointer row(uint32_t index) { return header<Pointer>(offsetof(Frame, rows)) + row_bytes() * index; }
  static int32_t place_in_banks(uint32_t index) { return static_cast<int32_t>(sizeof(Frame) + 8 * index); }
  static Value as_type(Value value, Type type) {
    return convert(value, /*from_signed=*/false, type, /*to_signed=*/false);
  }
  static Value to_stored(Value value) { return as_type(value, stored_type(value.type())); }

  Value operand(ValueId id, uint32_t index) const { return Value::from_id(values_[kernel_.operand(id, index)]); }
  bool has_home(ValueId id) const { return plan_.homes[id] != no_home; }

  bool is_uniform() const {
    for (ValueId id = start_; id < end_; ++id) {
      if (info(kernel_[id].op).op_class == OpClass::store) return false;
      const auto is_uniform_value = [&](ValueId value) { return plan_.is_uniform(value); };
      if (!is_uniform_value(id) || !std::ranges::all_of(kernel_.operands(id), is_uniform_value)) return false;
    }
    return !plan_.result.may_diverge;
  }

  // ---- The frame ----

  // Inactive lanes compute too, and may load from the addresses that they find, so they need values that are real.
  Value restore(ValueId id) const {
    const Type type = stored_type(kernel_[id].type);
    const uint32_t home = plan_.homes[id];
    if (plan_.is_uniform(id)) return load(type, arguments(), place_in_banks(home), Access::invariant);
    const Value own = load_item(type, row(home), Extent::padded);
    if (!plan_.has_idle_lanes) return own;
    const Value borrowed =
        load(type, row(home), header<Int>(offsetof(Frame, witness)) * byte_size(type), Access::plain);
    return select(is_running_ & active_lanes(), own, borrowed);
  }

  void recompute(ValueId id) {
    if (!plan_.is_recomputed[id]) return;
    for (const ValueId used : kernel_.operands(id)) recompute(used);
    copy(id);
  }

  void restore_operands() {
    std::vector<ValueId> earlier;
    for (ValueId id = start_; id < end_; ++id) {
      for (const ValueId used : kernel_.operands(id)) {
        if (used < start_) recompute(used);
        if (used < start_ && has_home(used) && kernel_[used].op != Op::array) earlier.push_back(used);
      }
    }
    std::ranges::sort(earlier);
    earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
    for (const ValueId id : earlier) {
      const Value value = as_type(restore(id), kernel_[id].type);
      values_[id] = (kernel_[id].op == Op::variable ? emit(Op::variable, value.type(), {value}) : value).id();
    }
  }

  void save(uint32_t home, bool is_uniform, Value value) const {
    if (is_uniform) return store(arguments(), place_in_banks(plan_.result.bank_size + home), to_stored(value));
    store_item(row(home), to_stored(value));
  }

  void save(ValueId holder, Value value) const {
    if (has_home(holder)) save(plan_.homes[holder], plan_.is_uniform(holder), value);
  }

  Int element_offset(ValueId array, Int index) const {
    const Type type = stored_type(kernel_[array].type);
    const Int element(min(UInt(index), kernel_[array].immediate - 1));
    return element * rows_for(type) * row_bytes() + item_index() * byte_size(type);
  }

  void access_array(ValueId id, ValueId array) {
    const Type type = stored_type(kernel_[array].type);
    const Pointer elements = row(plan_.homes[array]);
    if (id == array) {
      return for_range(0, kernel_[array].immediate,
                       [&](Int index) { store(elements, element_offset(array, index), constant(type, 0)); });
    }
    const Int offset = element_offset(array, Int(operand(id, 1)));
    if (kernel_[id].op == Op::write_element) return store(elements, offset, to_stored(operand(id, 2)));
    values_[id] = as_type(load(type, elements, offset, Access::clustered), kernel_[id].type).id();
    save(id, Value::from_id(values_[id]));
  }

  // ---- Control ----

  void go_to(uint32_t phase, Mask condition) const {
    if_then(condition, [&] {
      save(0, !plan_.result.may_diverge, UInt(phase));
      leave(done_);
    });
  }

  uint32_t phase_after_end(ValueId begin) const { return plan_.phase_after(plan_.analysis.end_of(begin)); }

  uint32_t next_phase() const {
    if (phase_ + 2 == plan_.starts.size()) return phase_ + 1;
    const ValueId cut = end_ - 1;
    const ValueId construct = plan_.analysis.parent(cut);
    if (kernel_[cut].op == Op::begin_else) return phase_after_end(construct);
    const bool repeats = kernel_[cut].op == Op::end && kernel_[construct].op == Op::begin_loop;
    return plan_.phase_after(repeats ? construct : cut);
  }

  // Returns false if the construct lies within this phase.
  bool translate_control(ValueId id) {
    const Op op = kernel_[id].op;
    const ValueId construct = begins_construct(op) ? id
                              : op == Op::exit     ? kernel_.operand(id, 0)
                                                   : plan_.analysis.parent(id);
    if (!plan_.is_cut_open[construct]) return false;
    if (op == Op::exit) go_to(phase_after_end(construct), Mask(operand(id, 1)));
    if (op == Op::begin_if) {
      const ValueId begin_else = plan_.analysis.else_of(id);
      go_to(begin_else == no_value ? phase_after_end(id) : plan_.phase_after(begin_else), !Mask(operand(id, 0)));
    }
    return true;
  }

  // ---- Instructions ----

  void copy(ValueId id) {
    values_[id] = kernel_[id].op == Op::arguments ? header<Pointer>(offsetof(Frame, arguments)).id()
                                                  : emitter_.emit(kernel_[id], renamed(kernel_.operands(id), values_));
  }

  void translate(ValueId id) {
    const Op op = kernel_[id].op;
    if (op == Op::barrier || (info(op).op_class == OpClass::control && translate_control(id))) return;
    if (op == Op::array || op == Op::read_element || op == Op::write_element) {
      const ValueId array = op == Op::array ? id : kernel_.operand(id, 0);
      if (has_home(array)) return access_array(id, array);
    }
    if (op == Op::is_overdue && plan_.is_cut_open[plan_.analysis.parent(id)]) {
      store(arguments(), offsetof(Frame, time_limit), operand(id, 0));
      values_[id] = (header<UInt>(offsetof(Frame, is_overdue)) != 0).id();
      return;
    }
    copy(id);
    if (op == Op::write || op == Op::carry) return save(kernel_.operand(id, 0), operand(id, 1));
    save(id, op == Op::variable ? operand(id, 0) : Value::from_id(values_[id]));
  }

  const Function& kernel_;
  const Plan& plan_;
  const uint32_t phase_;
  const ValueId start_;
  const ValueId end_;
  std::vector<ValueId>& values_;
  Builder builder_;
  Emitter& emitter_ = current_emitter();
  Mask is_running_ = true;
  Label done_;
};

}  // namespace

bool has_barriers(const Function& kernel) {
  return std::ranges::any_of(kernel.instructions, [](const Instruction& each) { return each.op == Op::barrier; });
}

PhasedKernel split_into_phases(const Function& kernel) {
  Plan plan(kernel);
  std::vector<ValueId> values(kernel.size(), no_value);
  for (uint32_t phase = 0; phase + 1 < plan.starts.size(); ++phase) {
    plan.result.phases.push_back(PhaseWriter(kernel, plan, phase, values).write());
  }
  return std::move(plan.result);
}

}  // namespace tessera::ir
