#include <algorithm>
#include <utility>

#include "base/check.h"
#include "ir/shader_ops.h"
#include "shader/glsl/lower/lowerer.h"

namespace tessera::shader::glsl {
namespace {

// A longer chain of `else if` is laid out flat, to keep the IR shallow.
constexpr size_t max_nested_arms = 4;

bool is_label(const Statement* statement) {
  return statement->kind == StatementKind::case_label || statement->kind == StatementKind::default_label;
}

}  // namespace

Values Lowerer::run_function(const Function& function) {
  const NestingGuard guard(depth_, function.location, max_inlined_nesting);
  const Statements body = function.body->children;
  const bool ends_with_return = !body.empty() && body.back()->kind == StatementKind::return_statement;
  const Statements before_return = body.first(body.size() - ends_with_return);
  const Expression* last_value = ends_with_return ? body.back()->expression : nullptr;
  if (function.return_count == uint32_t{ends_with_return}) {
    run(before_return);
    return last_value ? evaluate(*last_value) : Values();
  }
  const Place result = make_temporary(function.result);
  const Targets outer = std::exchange(targets_, {.on_return = ir::begin_block(), .result = &result});
  if (run(before_return) && last_value) result.write(evaluate(*last_value));
  ir::end_block();
  targets_ = outer;
  return result.read();
}

bool Lowerer::run(Statements statements) {
  return std::ranges::all_of(statements, [this](const Statement* statement) { return run(*statement); });
}

bool Lowerer::run(const Statement& statement) {
  const NestingGuard guard(depth_, statement.location, max_inlined_nesting);
  spend(1, statement.location);
  switch (statement.kind) {
    case StatementKind::block: return run(statement.children);
    case StatementKind::declaration: run_declaration(statement); return true;
    case StatementKind::expression: evaluate(*statement.expression); return true;
    case StatementKind::choice: run_choice(statement.children); return true;
    case StatementKind::loop: run_loop(statement); return true;
    case StatementKind::loop_test: ir::leave(targets_.on_break, !test(*statement.expression)); return true;
    case StatementKind::switch_statement: run_switch(statement); return true;
    case StatementKind::break_statement: ir::leave(targets_.on_break); return false;
    case StatementKind::continue_statement: ir::leave(targets_.on_continue); return false;
    case StatementKind::return_statement: run_return(statement); return false;
    case StatementKind::discard: ir::discard(); return true;  // The lane runs on, for its neighbours' derivatives.
    case StatementKind::arm:
    case StatementKind::case_label:
    case StatementKind::default_label: break;
  }
  unreachable();
}

void Lowerer::run_declaration(const Statement& declaration) {
  const Variable& variable = *declaration.variable;
  if (!variable.is_declared_ahead) return declare(variable, declaration.expression);
  if (declaration.expression) place_of(variable).write(evaluate(*declaration.expression));
}

void Lowerer::run_return(const Statement& statement) {
  if (statement.expression) {
    const Values values = evaluate(*statement.expression);
    targets_.result->write(values);
  }
  ir::leave(targets_.on_return);
}

void Lowerer::run_choice(Statements arms) {
  if (arms.size() > max_nested_arms) return run_long_choice(arms);
  size_t open_ifs = 0;
  for (const Statement* arm : arms) {
    const ir::Mask condition = test_arm(*arm);
    const std::optional<uint64_t> known = ir::constant_bits(condition);
    if (known == 0U) continue;
    if (!known) ir::begin_if(condition);
    run(arm->children.front()->children);
    if (known) break;
    ++open_ifs;
    if (arm != arms.back()) ir::begin_else();
  }
  for (; open_ifs > 0; --open_ifs) ir::end_if();
}

void Lowerer::run_long_choice(Statements arms) {
  const ir::Label done = ir::begin_block();
  for (const Statement* arm : arms) {
    const ir::Mask condition = test_arm(*arm);
    if (ir::constant_bits(condition) == 0U) continue;
    ir::begin_if(condition);
    if (run(arm->children.front()->children)) ir::leave(done);
    ir::end_if();
  }
  ir::end_block();
}

void Lowerer::run_loop(const Statement& loop) {
  const Targets outer = targets_;
  targets_.on_break = ir::begin_loop();
  run(*loop.children[0]);
  targets_.on_continue = ir::begin_block();
  run(loop.children[1]->children);
  ir::end_block();
  run(*loop.children[2]);
  ir::end_loop();
  targets_ = outer;
}

// Each run of statements is an `if` on whether a label at or before it matched; `break` takes lanes out of the rest.
void Lowerer::run_switch(const Statement& statement) {
  const ir::UInt selector(evaluate(*statement.expression).front());
  const Statements children = statement.children;
  ir::Mask has_case = false;
  for (const Statement* child : children) {
    if (child->kind == StatementKind::case_label) has_case |= selector == child->value;
    if (child->kind == StatementKind::declaration) declare(*child->variable, nullptr);
  }
  const ir::Label outer = std::exchange(targets_.on_break, ir::begin_block());
  ir::Mask has_entered = false;
  for (auto next = children.begin(); next != children.end();) {
    if (is_label(*next)) {
      has_entered |= (*next)->kind == StatementKind::case_label ? selector == (*next)->value : !has_case;
      ++next;
      continue;
    }
    const auto first = std::exchange(next, std::find_if(next, children.end(), is_label));
    ir::begin_if(has_entered);
    if (!run(Statements(first, next))) has_entered = false;
    ir::end_if();
  }
  ir::end_block();
  targets_.on_break = outer;
}

}  // namespace tessera::shader::glsl
