#include "jit/variables.h"

namespace tessera::jit {

using ir::Op;

void Variables::write(ir::ValueId id) {
  const Op op = function_[id].op;
  const ir::ValueId first = function_.operand(id, 0);
  if (op == Op::variable) {
    declare(id);
    assign(id, first, /*is_masked=*/false);
  } else if (op == Op::read) {
    const Values values = read(first);
    batch_.define(id, batch_.is_uniform(first) ? Forms{.scalar = values[0]} : Forms{.parts = values});
  } else {
    assign(first, function_.operand(id, 1), op == Op::write && batch_.analysis().is_divergent(id));
  }
}

void Variables::reset_results(ir::ValueId loop) {
  const ir::Analysis& analysis = batch_.analysis();
  for (ir::ValueId id = loop; id < analysis.end_of(loop); ++id) {
    if (function_[id].op != Op::write || analysis.is_divergent(id)) continue;
    const ir::ValueId variable = function_.operand(id, 0);
    if (analysis.parent(variable) == analysis.parent(loop))
      assign(variable, function_.operand(variable, 0), /*is_masked=*/false);
  }
}

// A uniform variable has one part, a scalar.
void Variables::declare(ir::ValueId variable) {
  const bool is_uniform = batch_.is_uniform(variable);
  const ir::Type ir_type = function_[variable].type;
  Type type = is_uniform ? writer_.scalar_type(ir_type) : writer_.vector_type(ir_type);
  if (plan_.shared.outlives_stage(variable)) type = LLVMArrayType2(type, plan_.batches_in_group);
  const auto new_local = [&](uint32_t) { return writer_.local(type); };
  batch_.define(variable, {.parts = make_values(is_uniform ? 1 : batch_.part_count(), new_local)});
}

Values Variables::read(ir::ValueId variable) {
  const Values& locals = batch_.forms(variable).parts;
  if (!plan_.shared.outlives_stage(variable)) return batch_.read(locals);
  return make_values(locals.size(),
                     [&](uint32_t part) { return writer_.read_element(locals[part], number_in_group_); });
}

void Variables::assign(ir::ValueId variable, ir::ValueId value, bool is_masked) {
  Values parts = batch_.is_uniform(variable) ? Values{batch_.scalar(value)} : batch_.parts(value);
  if (is_masked) parts = batch_.where_active(parts, read(variable));
  const Values& locals = batch_.forms(variable).parts;
  if (!plan_.shared.outlives_stage(variable)) return batch_.write(locals, parts);
  for (size_t part = 0; part < parts.size(); ++part) writer_.write_element(locals[part], number_in_group_, parts[part]);
}

}  // namespace tessera::jit
