#include "jit/translate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/check.h"
#include "jit/arithmetic.h"
#include "jit/atomics.h"
#include "jit/control_flow.h"
#include "jit/loads.h"
#include "jit/private_arrays.h"
#include "jit/record_arithmetic.h"
#include "jit/stage_plan.h"
#include "jit/stopwatch.h"
#include "jit/stores.h"
#include "jit/variables.h"

namespace tessera::jit {
namespace {

using ir::Op;
using ir::Shape;

// LLVM folds x * 1 and x + -0 to x, and folds denormal constants, all without flushing denormals.
bool invites_folding(const ir::Instruction& instruction) {
  if (instruction.op != Op::constant || !ir::is_float(instruction.type)) return false;
  const auto is_special = [](auto real) { return std::abs(real) == 1 || !std::isnormal(real); };
  return instruction.type == ir::Type::f32
             ? is_special(std::bit_cast<float>(static_cast<uint32_t>(instruction.immediate)))
             : is_special(std::bit_cast<double>(instruction.immediate));
}

class Translator {
 public:
  Translator(const ir::Function& function, const Target& target, uint32_t part_count, LLVMModuleRef module)
      : function_(function),
        analysis_(function),
        plan_(plan_stages(function, analysis_, target, part_count)),
        writer_(module, target),
        batch_(writer_, function, analysis_, plan_.part_count) {}

  Translation translate();

 private:
  struct Group {
    Value first_item;
    Value batch_count;
  };

  void write_prologue();
  void write_group(Value first_item, Value items_left);
  void write_shared(const Group& group, ir::ValueId start, ir::ValueId end);
  void write_stage(const Group& group, ir::ValueId start, ir::ValueId end);
  void write_batch(Value first_item, ir::ValueId start, ir::ValueId end);
  void write(ir::ValueId id);
  void write_control(ir::ValueId id);
  void write_other(ir::ValueId id);
  void stop_batch_if(Value condition);
  Value any(ir::ValueId id);
  Value constant(const ir::Instruction& instruction);
  void write_arithmetic(ir::ValueId id);
  Value compute(ir::ValueId id, FunctionRef<Value(ir::ValueId operand)> form_of);
  Values compute_parts(ir::ValueId id);
  bool is_place_in_quad(ir::ValueId id) const;
  Values places_in_quads(ir::ValueId id);
  Value compute_packed(ir::ValueId id);
  bool has_cheap_quads(ir::ValueId id) const;
  Forms uniform_arithmetic(ir::ValueId id);
  Forms quad_arithmetic(ir::ValueId id);
  void write_quad_swizzle(ir::ValueId id);

  const ir::Function& function_;
  ir::Analysis analysis_;
  StagePlan plan_;
  Writer writer_;
  Batch batch_;
  ControlFlow control_flow_{writer_, batch_};
  Addressing addressing_{writer_, batch_};
  Loads loads_{writer_, batch_, addressing_};
  Stores stores_{writer_, batch_, addressing_};
  Atomics atomics_{writer_, batch_, addressing_};
  RecordArithmetic records_{writer_, batch_};
  Stopwatch batch_stopwatch_{writer_};
  Stopwatch group_stopwatch_{writer_};
  Variables variables_{writer_, batch_, plan_};
  PrivateArrays arrays_{writer_, batch_, addressing_};
  Value data_ = nullptr;
  Value has_stopped_ = nullptr;  // Whether the batch stopped in an earlier stage. Null if none of those can stop it.
  // These two exist while a stage that a batch can leave is written.
  Block end_of_batch_ = nullptr;
  Value stops_ = nullptr;  // A local.
};

Translation Translator::translate() {
  Writer& w = writer_;
  const Block top = w.new_block();
  const Block done = w.new_block();
  const Value next_item = w.local(w.integer_type(64));
  const Value count = w.cast(LLVMZExt, w.count(), w.integer_type(64));
  w.leave_unless(w.is_not_zero(count), done);
  write_prologue();
  w.write(next_item, w.i64(0));

  w.fall_into(top);
  const Value first_item = w.read(next_item);
  write_group(first_item, w.binary(LLVMSub, count, first_item));
  const Value next = w.binary(LLVMAdd, first_item, uint64_t{plan_.batches_in_group} * batch_.lane_count());
  w.write(next_item, next);
  w.branch(w.compare(LLVMIntULT, next, count), top, done);

  w.move_to(done);
  w.finish();
  return {.scratch_size = arrays_.scratch_size(), .batches_in_group = plan_.batches_in_group};
}

void Translator::write_group(Value first_item, Value items_left) {
  Writer& w = writer_;
  ir::ValueId start = analysis_.prologue_size();
  if (plan_.batches_in_group == 1) return write_batch(first_item, start, function_.size());
  const uint32_t lanes = batch_.lane_count();
  const Value batches_left = w.binary(LLVMUDiv, w.binary(LLVMAdd, items_left, lanes - 1), lanes);
  const Group group{first_item, w.same_type_intrinsic("umin", {batches_left, w.i64(plan_.batches_in_group)})};
  group_stopwatch_.restart();
  for (const ir::ValueId end : plan_.ends) {
    write_shared(group, start, end);
    write_stage(group, start, end);
    start = end;
  }
}

void Translator::write_shared(const Group& group, ir::ValueId start, ir::ValueId end) {
  for (ir::ValueId id = start; id < end; ++id) {
    if (!plan_.shared.is_shared(id)) continue;
    if (function_[id].op == Op::exit) {
      control_flow_.exit_together(id, [&] { write_stage(group, start, id); });
    } else {
      write(id);
    }
  }
}

void Translator::write_stage(const Group& group, ir::ValueId start, ir::ValueId end) {
  Writer& w = writer_;
  while (start < end && plan_.shared.is_shared(start)) ++start;
  if (start == end) return;
  w.stage(group.batch_count, [&](Value batch) {
    variables_.start_batch(batch);
    write_batch(w.binary(LLVMAdd, group.first_item, w.binary(LLVMMul, batch, batch_.lane_count())), start, end);
  });
}

void Translator::write_batch(Value first_item, ir::ValueId start, ir::ValueId end) {
  batch_.start(first_item);
  batch_stopwatch_.restart();
  addressing_.forget_lane_offsets();
  if (has_stopped_) stop_batch_if(has_stopped_);
  bool may_stop = false;
  for (ir::ValueId id = start; id < end; ++id) {
    if (!plan_.shared.is_shared(id)) write(id);
    may_stop |= function_[id].op == Op::may_stop;
  }
  if (!end_of_batch_) return;
  writer_.fall_into(std::exchange(end_of_batch_, nullptr));
  // Any other stage may be inside a shared construct, and never run.
  if (may_stop) has_stopped_ = writer_.read(stops_);
}

// The values that the batch skips are missed by nothing, since it skips the later stages too.
void Translator::stop_batch_if(Value condition) {
  if (!end_of_batch_) {
    end_of_batch_ = writer_.new_block();
    stops_ = writer_.local(writer_.integer_type(1));
  }
  writer_.write(stops_, condition);
  writer_.leave_unless(writer_.invert(condition), end_of_batch_);
}

// What the prologue computes is also broadcast there, once for all batches.
void Translator::write_prologue() {
  for (ir::ValueId id = 0; id < analysis_.prologue_size(); ++id) {
    write(id);
    Forms forms = batch_.forms(id);
    if (!forms.scalar || forms.home || LLVMIsConstant(forms.scalar) || function_[id].type == ir::Type::pointer)
      continue;
    forms.packed = batch_.packed(id);
    batch_.define(id, std::move(forms));
  }
}

void Translator::write(ir::ValueId id) {
  switch (ir::info(function_[id].op).op_class) {
    case ir::OpClass::arithmetic: return write_arithmetic(id);
    case ir::OpClass::load: return loads_.write(id);
    case ir::OpClass::store: return stores_.write(id);
    case ir::OpClass::control: return write_control(id);
    default: return write_other(id);
  }
}

void Translator::write_control(ir::ValueId id) {
  addressing_.forget_lane_offsets();
  records_.forget();
  if (function_[id].op != Op::exit || function_[function_.operand(id, 1)].op != Op::is_overdue)
    return control_flow_.write(id);
  control_flow_.exit_together(id, [&] { variables_.reset_results(function_.operand(id, 0)); });
}

void Translator::write_other(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Instruction& instruction = function_[id];
  const auto operand = [&](uint32_t index) { return function_.operand(id, index); };
  switch (instruction.op) {
    case Op::nop: return;
    case Op::constant: return batch_.define(id, {.scalar = constant(instruction)});
    case Op::arguments: return batch_.define(id, {.scalar = w.arguments()});
    case Op::data:
      if (!data_) data_ = w.constant_bytes(function_.data);
      return batch_.define(id, {.scalar = w.offset(data_, static_cast<int64_t>(instruction.immediate))});
    case Op::offset_pointer:
      return batch_.define(id, {.scalar = w.offset(batch_.scalar(operand(0)), batch_.scalar(operand(1)))});
    case Op::item_index: return batch_.define(id, {.parts = batch_.item_indices()});
    case Op::result: return batch_.define(id, loads_.word(operand(0), instruction.immediate));
    case Op::quad_swizzle: return write_quad_swizzle(id);
    case Op::active: return batch_.define(id, {.parts = batch_.active()});
    case Op::any: return batch_.define(id, {.scalar = any(id)});
    case Op::atomic: return atomics_.write(id);
    case Op::fence: return w.fence();
    case Op::may_stop: return stop_batch_if(batch_.scalar(operand(0)));
    case Op::is_overdue: {
      Stopwatch& stopwatch = plan_.shared.is_shared(id) ? group_stopwatch_ : batch_stopwatch_;
      return batch_.define(id, {.scalar = stopwatch.is_overdue(batch_.scalar(operand(0)))});
    }
    case Op::variable:
    case Op::read:
    case Op::write:
    case Op::carry: return variables_.write(id);
    case Op::array: return arrays_.declare(id);
    case Op::read_element: return arrays_.read_element(id);
    case Op::write_element: return arrays_.write_element(id);
    default: unreachable();
  }
}

Value Translator::any(ir::ValueId id) {
  const Values lanes = batch_.parts(function_.operand(id, 0));
  const bool counts_all = function_[id].has(ir::Flags::all_lanes) && !analysis_.is_divergent(id);
  return writer_.any(counts_all ? lanes : batch_.both(batch_.active(), lanes));
}

Value Translator::constant(const ir::Instruction& instruction) {
  const Value bits = LLVMConstInt(writer_.integer_type(ir::bit_width(instruction.type)), instruction.immediate, 0);
  const Type type = writer_.scalar_type(instruction.type);
  return writer_.cast(instruction.type == ir::Type::pointer ? LLVMIntToPtr : LLVMBitCast, bits, type);
}

Value Translator::compute(ir::ValueId id, FunctionRef<Value(ir::ValueId operand)> form_of) {
  const Op op = function_[id].op;
  const std::span<const ir::ValueId> operands = function_.operands(id);
  const auto is_inviting = [&](ir::ValueId operand) { return invites_folding(function_[operand]); };
  const bool flushes = op >= Op::fadd && op <= Op::fma;
  const Values values = make_values(operands.size(), [&](uint32_t i) {
    return flushes && is_inviting(operands[i]) ? writer_.opaque(form_of(operands[i])) : form_of(operands[i]);
  });
  const Value result = jit::write_arithmetic(writer_, function_[id], values);
  // LLVM also folds arithmetic into the arms of a select.
  return op == Op::select && std::ranges::any_of(operands, is_inviting) ? writer_.opaque(result) : result;
}

// Addresses are wanted as scalars, and are best worked out that way when they start as scalars.
bool Translator::has_cheap_quads(ir::ValueId id) const {
  const ir::Instruction& instruction = function_[id];
  if (!ir::is_integer(instruction.type) || ir::info(instruction.op).cost > 2) return false;
  return has_scalar_form(instruction.op, writer_.target()) &&
         std::ranges::all_of(function_.operands(id), [&](ir::ValueId operand) {
           return batch_.is_uniform(operand) || !batch_.forms(operand).quads.empty();
         });
}

Values Translator::compute_parts(ir::ValueId id) {
  return make_values(batch_.part_count(), [&](uint32_t part) {
    return compute(id, [&](ir::ValueId operand) { return batch_.part(operand, part); });
  });
}

Value Translator::compute_packed(ir::ValueId id) {
  return compute(id, [&](ir::ValueId operand) { return batch_.packed(operand); });
}

Forms Translator::uniform_arithmetic(ir::ValueId id) {
  const Op op = function_[id].op;
  if (!has_scalar_form(op, writer_.target())) return {.scalar = writer_.extract(compute_packed(id), 0)};
  return {.scalar = compute(id, [&](ir::ValueId operand) { return batch_.scalar(operand); }),
          .home = op == Op::bitcast ? batch_.forms(function_.operand(id, 0)).home : nullptr};
}

Forms Translator::quad_arithmetic(ir::ValueId id) {
  Forms forms = records_.can_compute(id) ? records_.compute(id) : Forms{.packed = compute_packed(id)};
  if (has_cheap_quads(id)) {
    forms.quads = make_values(batch_.quad_count(), [&](uint32_t quad) {
      return compute(id, [&](ir::ValueId operand) { return batch_.quad(operand, quad); });
    });
  }
  // A bitcast costs nothing in any form, so its parts need not go by way of the packed one.
  const Forms& source = batch_.forms(function_.operand(id, 0));
  if (function_[id].op == Op::bitcast && forms.packed && (!source.parts.empty() || !source.packed))
    forms.parts = compute_parts(id);
  return forms;
}

// Batches start at whole quads, so the low bits of the item index are constants. LLVM then folds what is made of them.
bool Translator::is_place_in_quad(ir::ValueId id) const {
  if (function_[id].op != Op::bit_and || function_[function_.operand(id, 0)].op != Op::item_index) return false;
  const ir::Instruction& bits = function_[function_.operand(id, 1)];
  return bits.op == Op::constant && bits.immediate < 4;
}

Values Translator::places_in_quads(ir::ValueId id) {
  const uint64_t bits = function_[function_.operand(id, 1)].immediate;
  return Values(batch_.part_count(), writer_.binary(LLVMAnd, writer_.ramp(0, 1), bits));
}

void Translator::write_arithmetic(ir::ValueId id) {
  switch (analysis_.shape(id)) {
    case Shape::uniform: return batch_.define(id, uniform_arithmetic(id));
    case Shape::quad: return batch_.define(id, quad_arithmetic(id));
    case Shape::varying:
      return batch_.define(id, {.parts = is_place_in_quad(id) ? places_in_quads(id) : compute_parts(id)});
  }
}

void Translator::write_quad_swizzle(ir::ValueId id) {
  const ir::ValueId source = function_.operand(id, 0);
  if (analysis_.shape(source) != Shape::varying) return batch_.define(id, batch_.forms(source));
  const auto lane = [&](uint32_t i) { return static_cast<uint32_t>(function_[id].immediate >> 2 * i & 3); };
  Values parts = batch_.parts(source);
  for (Value& part : parts) part = writer_.shuffle_quads(part, part, {lane(0), lane(1), lane(2), lane(3)});
  batch_.define(id, {.parts = std::move(parts)});
}

}  // namespace

Translation translate(const ir::Function& kernel, const Target& target, uint32_t part_count, LLVMModuleRef module) {
  return Translator(kernel, target, part_count, module).translate();
}

}  // namespace tessera::jit
