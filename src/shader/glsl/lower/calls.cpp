// Calls of the shader's own functions, which are all inlined, and of the built-in ones.
#include "shader/glsl/library/function_families.h"
#include "shader/glsl/lower/lowerer.h"

namespace tessera::shader::glsl {

void Lowerer::write_back(const Place& place, const Type& argument, const Type& parameter, Values values) {
  if (argument.is_numeric()) {
    for (ir::Value& value : values) value = convert_scalar(value, parameter.scalar, argument.scalar);
  }
  place.write(values);
}

Lowerer::Argument Lowerer::evaluate_argument(const Expression& argument, const Variable& parameter) {
  if (parameter.mode == Mode::in_parameter) {
    const Variable* source = argument.variable;
    if (source && (source->mode == Mode::uniform || source->is_constant)) return {.place = locate(argument)};
    return {evaluate(argument)};
  }
  const Place place = locate(argument);
  return {parameter.mode == Mode::inout_parameter ? place.read() : make_zeros(parameter.type), place};
}

Values Lowerer::invoke(const Function& function, const Expression& call, std::span<const Argument> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    const Argument& argument = arguments[i];
    const bool is_fixed = argument.values.empty();
    // What can change on neither side needs no copy, which for a large array would cost more than the call.
    places_.insert_or_assign(
        &parameter, is_fixed && !parameter.is_written
                        ? *argument.place
                        : allocate(parameter, parameter.type, is_fixed ? argument.place->read() : argument.values));
  }
  Values result = run_function(function);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.mode == Mode::in_parameter) continue;
    write_back(*arguments[i].place, call.operands[i]->type, parameter.type, places_.at(&parameter).read());
  }
  return result;
}

Values Lowerer::evaluate_call(const Expression& call) {
  const Function& function = linkage_->definition(call);
  const ir::Int chosen(function.is_subroutine_type ? evaluate(*call.operands.back()).front() : ir::Value());
  // All are evaluated before any is bound, because an argument may call the same function.
  std::vector<Argument> arguments;
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    arguments.push_back(evaluate_argument(*call.operands[i], *function.parameters[i]));
  }
  if (!function.is_subroutine_type) return invoke(function, call, arguments);
  const Place result = make_temporary(function.result);
  for (const Function* candidate : function.callees) {
    ir::begin_if(chosen == linkage_->subroutine_indices.at(candidate));
    result.write(invoke(*candidate, call, arguments));
    ir::end_if();
  }
  return result.read();
}

Values Lowerer::evaluate_built_in_call(const Expression& call) {
  const std::span<const BuiltInParameter> parameters = call.built_in->parameters();
  const auto store = [this] { store_outputs(); };
  CallSite site = {.function = *call.built_in, .storage = storage_, .store_outputs = store};
  std::vector<Values> inputs(parameters.size());
  std::vector<Place> places;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].is_output || parameters[i].is_place()) {
      places.push_back(locate(*call.operands[i]));
    } else {
      inputs[i] = evaluate(*call.operands[i]);
    }
    site.arguments[i] = {parameters[i].type, inputs[i]};
  }
  site.place = places.data();
  Values results = emit_built_in_function(site);
  for (size_t i = parameters.size(); i-- > 0 && parameters[i].is_output;) {
    const auto first = results.end() - parameters[i].type.component_count();
    write_back(places.back(), call.operands[i]->type, parameters[i].type, {first, results.end()});
    places.pop_back();
    results.erase(first, results.end());
  }
  return results;
}

}  // namespace tessera::shader::glsl
