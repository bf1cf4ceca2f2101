#include "jit/batch.h"

namespace tessera::jit {

Batch::Batch(Writer& writer, const ir::Function& function, const ir::Analysis& analysis, uint32_t part_count)
    : writer_(writer),
      function_(function),
      analysis_(analysis),
      part_count_(part_count),
      forms_(function.size()),
      active_locals_(new_locals(ir::Type::mask)) {}

Value Batch::widen(ir::ValueId id, Value scalar, uint32_t count) {
  const bool is_wide_mask = function_[id].type == ir::Type::mask && !writer_.target().has_mask_registers;
  return writer_.splat(is_wide_mask ? writer_.cast(LLVMSExt, scalar, writer_.integer_type(32)) : scalar, count);
}

Value Batch::broadcast(ir::ValueId id) {
  const Forms& forms = forms_[id];
  if (forms.packed) return forms.packed;
  const Value scalar = forms.home ? writer_.load(LLVMTypeOf(forms.scalar), forms.home, Load::constant) : forms.scalar;
  return widen(id, scalar, writer_.target().width);
}

Value Batch::pack(const Values& parts) {
  if (parts.size() == 1) return parts[0];
  if (parts.size() == 2) return writer_.shuffle_quads(parts[0], parts[1], {0, 1, 6, 7});
  const Value low = writer_.shuffle_quads(parts[0], parts[1], {0, 5, 2, 7});
  return writer_.shuffle_quads(low, writer_.shuffle_quads(parts[2], parts[3], {0, 5, 2, 7}), {0, 1, 6, 7});
}

Value Batch::quad(ir::ValueId id, uint32_t quad) {
  const Forms& forms = forms_[id];
  if (forms.scalar) return forms.scalar;
  if (!forms.quads.empty()) return forms.quads[quad];
  const uint32_t part = quad / quads_in_part();
  const uint32_t lane = quad % quads_in_part() * 4;
  if (!forms.records.empty()) return writer_.extract(forms.records[part], lane + forms.word);
  return forms.packed ? writer_.extract(forms.packed, lane + packed_lane(part))
                      : writer_.extract(forms.parts[part], lane);
}

Value Batch::packed(ir::ValueId id) {
  if (forms_[id].scalar) return broadcast(id);
  return forms_[id].packed ? forms_[id].packed : pack(parts(id));
}

Value Batch::part(ir::ValueId id, uint32_t part) {
  const Forms& forms = forms_[id];
  if (!forms.parts.empty()) return forms.parts[part];
  if (!forms.records.empty()) return writer_.broadcast_in_quads(forms.records[part], forms.word);
  if (forms.scalar || (forms.packed && part_count_ == 1)) return packed(id);
  if (forms.packed) return writer_.broadcast_in_quads(forms.packed, packed_lane(part));
  return writer_.join(make_values(
      quads_in_part(), [&](uint32_t quad) { return widen(id, forms.quads[part * quads_in_part() + quad], 4); }));
}

Values Batch::parts(ir::ValueId id) {
  return make_values(part_count_, [&](uint32_t index) { return part(id, index); });
}

void Batch::start(Value first) {
  Writer& w = writer_;
  const uint32_t width = w.target().width;
  first_item_ = first;
  items_left_ = w.binary(LLVMSub, w.cast(LLVMZExt, w.count(), w.integer_type(64)), first);
  const Value in_batch = w.same_type_intrinsic("umin", {items_left_, w.i64(lane_count())});
  const Value limit = w.splat(w.cast(LLVMTrunc, in_batch, w.integer_type(32)), width);
  set_active(make_values(
      part_count_, [&](uint32_t part) { return w.to_mask(w.compare(LLVMIntSLT, w.ramp(part * width, 1), limit)); }));
}

Values Batch::item_indices() {
  const uint32_t width = writer_.target().width;
  const Value first = writer_.splat(writer_.cast(LLVMTrunc, first_item_, writer_.integer_type(32)), width);
  return make_values(part_count_,
                     [&](uint32_t part) { return writer_.binary(LLVMAdd, first, writer_.ramp(part * width, 1)); });
}

Values Batch::active() { return read(active_locals_); }
void Batch::set_active(const Values& masks) { write(active_locals_, masks); }

Value Batch::are_all_active(ir::ValueId at) {
  if (analysis_.is_divergent(at)) return are_all_set(active());
  return writer_.compare(LLVMIntUGE, items_left_, writer_.i64(lane_count()));
}

Values Batch::where_active(const Values& chosen, const Values& others) {
  const Values masks = active();
  return make_values(part_count_,
                     [&](uint32_t part) { return writer_.select(masks[part], chosen[part], others[part]); });
}

Value Batch::are_all_set(const Values& masks) {
  return writer_.compare(LLVMIntEQ, writer_.bits(masks), writer_.i64(~uint64_t{0} >> (64 - lane_count())));
}

Value Batch::has_lane_in_quad(Value lane_bits, uint32_t quad) {
  return writer_.is_not_zero(writer_.binary(LLVMAnd, lane_bits, uint64_t{0xf} << 4 * quad));
}

Values Batch::both(const Values& a, const Values& b) {
  return make_values(part_count_, [&](uint32_t part) { return writer_.binary(LLVMAnd, a[part], b[part]); });
}

Values Batch::either(const Values& a, const Values& b) {
  return make_values(part_count_, [&](uint32_t part) { return writer_.binary(LLVMOr, a[part], b[part]); });
}

Values Batch::without(const Values& a, const Values& b) {
  return both(a, make_values(part_count_, [&](uint32_t part) { return writer_.invert(b[part]); }));
}

Values Batch::new_locals(ir::Type type) {
  return make_values(part_count_, [&](uint32_t) { return writer_.local(writer_.vector_type(type)); });
}

Values Batch::read(const Values& locals) {
  return make_values(locals.size(), [&](uint32_t i) { return writer_.read(locals[i]); });
}

void Batch::write(const Values& locals, const Values& values) {
  for (size_t i = 0; i < locals.size(); ++i) writer_.write(locals[i], values[i]);
}

}  // namespace tessera::jit
