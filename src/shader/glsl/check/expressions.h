#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

// Makes each kind of expression, after checking its operands. Implicit conversions become nodes of their own.
class Expressions {
 public:
  using Node = const Expression*;
  using Nodes = std::vector<Node>;

  explicit Expressions(Unit& unit) : unit_(unit) {}

  // access.cpp
  Node literal(const Location& location, BasicType type, uint64_t bits);
  Node number(const Token& token);
  Node variable(const Location& location, Variable& variable);
  Node member(const Location& location, Node record, uint32_t member);
  Node field(const Token& name, Node base);
  Node index(const Location& location, Node base, Node index);
  Node length(const Location& location, Node base);

  // operators.cpp
  Node unary(const Token& operation, Node operand);
  Node increment(const Token& operation, Node target, bool yields_old_value);
  Node binary(const Token& operation, Node left, Node right);
  Node assignment(const Token& operation, Node target, Node value);
  Node conditional(const Location& location, Node condition, Node if_true, Node if_false);
  Node sequence(const Location& location, Nodes operands);

  // calls.cpp
  Node construction(const Location& location, Type type, Nodes arguments);
  Node call(const Token& name, std::span<Function* const> overloads, Nodes arguments);
  // `uniform` is a subroutine uniform, or an element of one, and `signature` is that of its type.
  Node subroutine_call(const Location& location, Node uniform, const Function& signature, Nodes arguments);

  // expressions.cpp
  // Fails, naming `purpose` ("the initializer"), unless `value` has the type or converts to it implicitly.
  Node convert(Node value, const Type& type, std::string_view purpose);
  Node condition(Node value) const;
  std::vector<uint64_t> constant_bits(Node value);
  int64_t constant_integer(Node value, std::string_view purpose);
  // Checks that a value can be copied: that it is neither void, a block nor an unsized array.
  void check_whole(Node value) const;

 private:
  Expression& make(ExpressionKind kind, const Location& location, Type type, Nodes operands = {});
  Expression& make_access(ExpressionKind kind, const Location& location, Type type, Nodes operands);
  Expression& make_effect(ExpressionKind kind, const Location& location, Type type, Nodes operands);
  Node convert_scalars(Node value, Scalar scalar);
  void check_copyable(Node value, std::string_view action) const;
  void check_readable(Node value) const;
  void check_own_vertex(Node target) const;
  void mark_written(Node target) const;

  Node swizzle(const Token& name, Node base);
  void check_dynamic_index(const Location& location, Node base, const Type& part) const;
  Node dynamic_index(const Location& location, Node base, Node index, Type part);

  Type binary_type(const Token& token, TokenKind operation, Node& left, Node& right);

  void check_numeric_construction(const Location& location, const Type& type, const Nodes& arguments) const;
  Expression& user_call(const Location& location, const Function& function, Nodes arguments);

  // builtin_calls.cpp
  Node built_in_argument(const Token& name, const BuiltInParameter& parameter, Node argument);
  Node built_in_call(const Token& name, const BuiltInFunction& function, Nodes arguments);

  Unit& unit_;
  size_t constant_work_ = 0;
  std::unordered_map<std::string_view, Overloads> built_ins_;  // Of each name that has been called.
};

bool contains_opaque(const Type& type);  // Subroutines count too.

}  // namespace tessera::shader::glsl
