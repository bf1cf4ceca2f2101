#pragma once

#include <vector>

#include "ir/analysis.h"
#include "jit/writer.h"

namespace tessera::jit {

// The lanes of one IR value, in whichever forms its definition gives cheaply. LLVM drops those that nobody uses.
struct Forms {
  Value scalar = nullptr;  // Of a uniform value.
  // Where a uniform value can be loaded again: broadcasting from there costs no more than reloading a spilled vector.
  Value home = nullptr;
  Values quads;  // Of a quad-uniform value: a scalar for each quad.
  // Of a quad-uniform value: one vector for the whole batch. The parts share out the four lanes of each quad.
  Value packed = nullptr;
  // Of a word of a record that a quad shares: for each part, its quads' whole records side by side.
  Values records;
  uint32_t word = 0;
  Values parts;  // A hardware vector for each part of the batch.
};

// The values of a kernel for the batch of lanes that is running. A batch has one, two or four parts, each as wide as
// a hardware vector, and every operation is written once for each: their chains of dependencies overlap.
class Batch {
 public:
  Batch(Writer& writer, const ir::Function& function, const ir::Analysis& analysis, uint32_t part_count);

  const ir::Function& function() const { return function_; }
  const ir::Analysis& analysis() const { return analysis_; }
  uint32_t part_count() const { return part_count_; }
  uint32_t lane_count() const { return part_count_ * writer_.target().width; }
  uint32_t quad_count() const { return lane_count() / 4; }
  uint32_t quads_in_part() const { return writer_.target().width / 4; }
  bool is_uniform(ir::ValueId id) const { return analysis_.shape(id) == ir::Shape::uniform; }

  void define(ir::ValueId id, Forms forms) { forms_[id] = std::move(forms); }
  const Forms& forms(ir::ValueId id) const { return forms_[id]; }

  // A value in the form that a user needs, which its shape must allow. Conversions are written at the user, so that
  // only the compact form stays in registers.
  Value scalar(ir::ValueId id) const { return forms_[id].scalar; }
  Value quad(ir::ValueId id, uint32_t quad);
  Value packed(ir::ValueId id);
  Value part(ir::ValueId id, uint32_t part);
  Values parts(ir::ValueId id);

  // Starts a batch at item `first`, an i64, with the lanes below the count active.
  void start(Value first);
  Value first_item() const { return first_item_; }
  Values item_indices();

  Values active();
  void set_active(const Values& masks);
  Value active_bits() { return writer_.bits(active()); }
  Value are_all_active(ir::ValueId at);
  Values where_active(const Values& chosen, const Values& others);

  Values zeros(ir::Type type) const { return Values(part_count_, LLVMConstNull(writer_.vector_type(type))); }
  Values no_lanes() const { return zeros(ir::Type::mask); }
  Value are_all_set(const Values& masks);
  Value has_lane_in_quad(Value lane_bits, uint32_t quad);
  Values both(const Values& a, const Values& b);
  Values either(const Values& a, const Values& b);
  Values without(const Values& a, const Values& b);

  // Mutable storage for a value of the given type: one LLVM local for each part.
  Values new_locals(ir::Type type);
  Values read(const Values& locals);
  void write(const Values& locals, const Values& values);

 private:
  Value widen(ir::ValueId id, Value scalar, uint32_t count);
  Value broadcast(ir::ValueId id);
  Value pack(const Values& parts);
  uint32_t packed_lane(uint32_t part) const { return part * 4 / part_count_; }

  Writer& writer_;
  const ir::Function& function_;
  const ir::Analysis& analysis_;
  uint32_t part_count_;
  std::vector<Forms> forms_;
  Values active_locals_;
  Value first_item_ = nullptr;
  Value items_left_ = nullptr;
};

}  // namespace tessera::jit
