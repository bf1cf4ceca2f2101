// A stage as a whole, and where its variables live.
#include "shader/glsl/lower/lowering.h"

#include "base/check.h"
#include "shader/glsl/array_sizing.h"
#include "shader/glsl/lower/lowerer.h"

namespace tessera::shader::glsl {
namespace {

bool is_in_storage(const Variable& variable, Stage stage) {
  return variable.mode != Mode::global && shader::is_in_storage(stage, storage_of(variable.mode));
}

}  // namespace

void lower_stage(const Linkage& linkage, ir::Builder& builder, StageStorage& storage) {
  size_t work = 0;
  Lowerer(builder, work, linkage, storage).run_stage();
}

std::vector<uint64_t> evaluate_constant(const Expression& expression, size_t& work) {
  if (expression.kind == ExpressionKind::literal) return {expression.value};
  ir::Builder builder;
  std::vector<uint64_t> bits;
  for (const ir::Value value : Lowerer(builder, work).evaluate(expression)) {
    const std::optional<uint64_t> folded = ir::constant_bits(value);
    TESSERA_CHECK(folded.has_value());
    bits.push_back(*folded);
  }
  return bits;
}

void Lowerer::run_stage() {
  uint32_t interface_index = 0;
  for (const Variable& variable : linkage_->globals) {
    if (variable.mode == Mode::output && variable.is_written && !is_in_storage(variable, linkage_->stage))
      outputs_.emplace_back(globals_.size(), interface_index);
    globals_.push_back(make_global(variable, interface_index));
    interface_index += variable.mode != Mode::global;
  }
  run(linkage_->initializers);
  run_function(*linkage_->main);
  if (linkage_->stage != Stage::geometry) store_outputs();
}

Place Lowerer::make_global(const Variable& variable, uint32_t interface_index) {
  if (is_in_storage(variable, linkage_->stage)) return {variable.type, *storage_, interface_index};
  if (!variable.is_used && !variable.is_written) return {variable.type, nullptr};
  if (!variable.is_written && !variable.value.empty()) return {variable.type, Cells::make_constant(variable.value)};

  spend(variable.type.component_count(), variable.location);
  const std::vector<Scalar> scalars = component_scalars(variable.type);
  Values initial(scalars.size());
  for (uint32_t i = 0; i < initial.size(); ++i) {
    initial[i] = variable.mode == Mode::input || variable.is_fetched
                     ? storage_->load_input(interface_index, i)
                     : make_constant(scalars[i], variable.value.empty() ? 0 : variable.value[i]);
  }
  return {variable.type, *storage_, interface_index,
          Cells::make(std::move(initial), {variable.is_written, variable.longest_dynamic_range})};
}

void Lowerer::store_outputs() {
  for (const auto& [global, interface_index] : outputs_) {
    const Values values = globals_[global].read();
    spend(values.size(), linkage_->globals[global].location);
    for (uint32_t i = 0; i < values.size(); ++i) storage_->store_output(interface_index, i, values[i]);
  }
}

Place Lowerer::allocate(const Variable& variable, const Type& type, Values initial) {
  spend(initial.size(), variable.location);
  return {type, Cells::make(std::move(initial), {variable.is_written, variable.longest_dynamic_range})};
}

void Lowerer::declare(const Variable& variable, const Expression* initializer) {
  if (variable.access_count == 0 && !variable.has_initializer) return;
  const Type type = sized_by_use(variable);
  places_.insert_or_assign(&variable,
                           allocate(variable, type, initializer ? evaluate(*initializer) : make_zeros(type)));
}

Place Lowerer::place_of(const Variable& variable) {
  if (variable.mode >= Mode::global && !variable.is_constant) return globals_[linkage_->global_of.at(&variable)];
  auto found = places_.find(&variable);
  if (found == places_.end())
    found = places_.try_emplace(&variable, variable.type, Cells::make_constant(variable.value)).first;
  return found->second;
}

// Takes a value out of the construct that computes it.
Place Lowerer::make_temporary(const Type& type) { return {type, Cells::make(make_zeros(type), {.is_written = true})}; }

void Lowerer::spend(size_t work, const Location& location) {
  work_ += work;
  if (work_ + builder_.size() > max_inlined_size) {
    fail(location, "the shader, with its calls inlined, is larger than the limit of {} operations", max_inlined_size);
  }
}

}  // namespace tessera::shader::glsl
