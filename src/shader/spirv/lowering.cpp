// An entry point as a whole, and where its variables and values live.
#include <algorithm>

#include "shader/source_limits.h"
#include "shader/spirv/lowerer.h"

namespace tessera::shader::spirv {

void Lowerer::run() {
  for (const auto& [id, global] : entry_.globals) {
    if (global.is_used || global.declaration->operands.size() > 1) declare_global(id, global);
  }
  call(entry_.main, {});
  if (storage_.stage() != Stage::geometry) store_outputs();
}

void Lowerer::declare_global(Id id, const Global& global) {
  const Instruction& declaration = *global.declaration;
  Pointer& pointer = globals_[id];
  std::vector<Place>& places = pointer.places;
  if (global.variable_count == 0) return places.push_back(make_variable(declaration));
  const Storage storage = entry_.variables[global.first_variable].storage;
  const bool is_output = storage == Storage::output;
  pointer.is_writable = storage != Storage::input && storage != Storage::uniform;
  pointer.is_split = global.is_split;
  for (uint32_t index = global.first_variable; index < global.first_variable + global.variable_count; ++index) {
    const InterfaceVariable& variable = entry_.variables[index];
    if (is_in_storage(storage_.stage(), storage)) {
      places.emplace_back(variable.type, storage_, index);
      continue;
    }
    spend(variable.type.component_count());
    Values values = make_zeros(variable.type);
    for (uint32_t i = 0; !is_output && variable.used && i < values.size(); ++i)
      values[i] = storage_.load_input(index, i);
    places.emplace_back(variable.type, storage_, index, Cells::make(std::move(values), use_of(declaration, is_output)));
    if (is_output && variable.used) outputs_.emplace_back(index, places.back());
  }
  if (is_output && declaration.operands.size() > 1) store(id, initial_values(declaration));
}

Place Lowerer::make_variable(const Instruction& declaration) {
  return {declarations_.type(declaration.type),
          Cells::make(initial_values(declaration), use_of(declaration, /*is_written=*/true))};
}

Values Lowerer::initial_values(const Instruction& declaration) {
  const Type& type = declarations_.value_type(declaration.type);
  spend(type.component_count());
  if (declaration.operands.size() == 1) return make_zeros(type);
  const Values values = declarations_.emit_constant(declaration[1]);
  check_type(declaration.type, values, declaration.result);
  return values;
}

Cells::Use Lowerer::use_of(const Instruction& declaration, bool is_written) const {
  const auto range = entry_.dynamic_ranges.find(declaration.type);
  return {is_written, range == entry_.dynamic_ranges.end() ? 0 : range->second};
}

void Lowerer::store_outputs() {
  for (const auto& [index, place] : outputs_) {
    const Values values = place.read();
    spend(values.size());
    for (uint32_t i = 0; i < values.size(); ++i) storage_.store_output(index, i, values[i]);
  }
}

Lowerer::Variables Lowerer::make_variables(Id type) {
  if (binary_.definition(type).op == Op::OpTypePointer) fail("a pointer cannot be chosen or returned");
  spend(declarations_.value_type(type).component_count());
  const Values zeros = make_zeros(declarations_.type(type));
  return {zeros.begin(), zeros.end()};
}

Values Lowerer::read(const Variables& variables) {
  Values values;
  for (const ir::Variable<>& variable : variables) values.push_back(variable.get());
  return values;
}

void Lowerer::assign(const Variables& variables, const Values& values) {
  if (variables.size() != values.size()) fail("a value of the wrong type is chosen or returned");
  for (size_t i = 0; i < values.size(); ++i) variables[i].set(values[i]);
}

Values Lowerer::value_of(Id id) {
  Values values;
  if (declarations_.is_constant(id)) {
    values = declarations_.emit_constant(id);
  } else if (const auto result = frame_->results.find(id);
             result != frame_->results.end() && std::ranges::binary_search(open_scopes_, result->second.scope)) {
    values = result->second.values;
  } else if (const auto shared = frame_->shared_values.find(id); shared != frame_->shared_values.end()) {
    values = read(shared->second);
  }
  if (values.empty()) fail("%{} has no value where it is used", id);
  spend(values.size());
  return values;
}

void Lowerer::define(Id id, Values values) {
  check_type(binary_.definition(id).type, values, id);
  spend(values.size());
  if (const auto shared = frame_->shared_values.find(id); shared != frame_->shared_values.end())
    assign(shared->second, values);
  frame_->results[id] = {std::move(values), open_scopes_.back()};
}

// Everything here may then trust that a value has its declared type, whatever the validator let through.
void Lowerer::check_type(Id type, std::span<const ir::Value> values, Id user) const {
  const std::vector<Scalar> scalars = component_scalars(declarations_.value_type(type));
  if (!std::ranges::equal(values, scalars, {}, &ir::Value::type, lane_type)) {
    fail("the value for %{} does not have its type", user);
  }
}

void Lowerer::spend(size_t work) {
  work_ += work;
  if (work_ + builder_.size() > max_inlined_size) {
    fail("the shader, with its calls inlined, is larger than the limit of {} operations", max_inlined_size);
  }
}

}  // namespace tessera::shader::spirv
