#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "shader/glsl/features.h"
#include "shader/glsl/library/builtin_functions.h"
#include "shader/glsl/qualifiers.h"
#include "shader/module.h"

// The checked and typed form of a shader. Nodes point at each other, and the Unit owns them all.
namespace tessera::shader::glsl {

struct Function;

enum class Mode : uint8_t {
  local,
  in_parameter,
  out_parameter,
  inout_parameter,
  global,
  input,
  output,
  uniform,
  buffer,
  shared
};

// What a redeclaration of gl_FragCoord or gl_FragDepth says.
struct PixelLayout {
  bool origin_upper_left = false;
  bool pixel_center_integer = false;
  std::optional<uint32_t> depth;

  bool operator==(const PixelLayout&) const = default;
};

// Of an interface variable.
constexpr Storage storage_of(Mode mode) {
  switch (mode) {
    case Mode::input: return Storage::input;
    case Mode::output: return Storage::output;
    case Mode::buffer: return Storage::buffer;
    case Mode::shared: return Storage::shared;
    default: return Storage::uniform;
  }
}

// A variable, or a whole interface block.
struct Variable {
  std::string name;  // Empty for a block without an instance name.
  Type type;
  Location location;
  Mode mode = Mode::local;
  Qualifiers qualifiers;
  PixelLayout layout;
  bool is_const = false;
  bool is_constant = false;  // A const variable with a constant initializer, which is `value`.
  bool is_precise = false;   // For a block, whether any member is.
  bool is_fetched = false;   // A fragment output that starts as the framebuffer's colour.
  bool is_redeclared = false;
  bool has_initializer = false;
  bool is_implicitly_sized = false;
  // A global, or a variable that later labels of a switch can see: it exists before its initializer is assigned to it.
  bool is_declared_ahead = false;
  std::vector<uint64_t> value;  // The bits of each component of a global's constant initializer, or a constant's.

  // What the shader does with it.
  bool is_used = false;
  bool is_written = false;
  uint32_t access_count = 0;                    // How often it is named, other than for a constant length().
  uint32_t longest_dynamic_range = 0;           // The most elements that a computed index chooses from.
  uint32_t needed_length = 0;                   // Of an unsized array: one more than the largest index.
  std::vector<uint32_t> needed_member_lengths;  // The same for each member of a block.

  bool is_block() const { return type.without_arrays().is_block(); }
  // The name that shaders are matched by.
  const std::string& linked_name() const { return is_block() ? type.without_arrays().record_name() : name; }
  bool is_built_in() const { return linked_name().starts_with("gl_"); }
  // Whether it is an array with an element for each vertex of a primitive or a patch.
  bool has_vertex_index(Stage stage) const;
};

enum class ExpressionKind : uint8_t {
  literal,  // The bits are `value`.
  variable,
  part,  // The member, element, column or component number `value`.
  dynamic_part,
  swizzle,
  length,  // Of an array whose length is not known until the link, or until the draw.
  unary,
  binary,
  conditional,
  sequence,
  assignment,       // With an `operation`, a compound one.
  post_assignment,  // A compound assignment that yields the old value.
  construction,     // Conversions too.
  call,             // Through a subroutine uniform, that is the last operand, and `function` is its type.
  built_in_call,
};

struct Expression {
  // The cost of an expression that must run only where the shader says.
  static constexpr uint8_t unbounded_cost = 255;

  ExpressionKind kind;
  TokenKind operation = TokenKind::end;
  bool is_constant = false;
  uint8_t cost = 0;  // A rough count of operations.
  std::array<uint8_t, 4> swizzle = {};
  uint8_t memory = 0;  // The memory qualifiers of the variable and the member that it is a part of.
  uint64_t value = 0;
  Location location;
  Type type;
  std::vector<const Expression*> operands;
  Variable* variable = nullptr;  // Also on parts and swizzles of one.
  const Function* function = nullptr;
  const BuiltInFunction* built_in = nullptr;

  void add_cost(uint8_t more) { cost = more > unbounded_cost - cost ? unbounded_cost : cost + more; }
};

enum class StatementKind : uint8_t {
  block,
  declaration,  // Of `variable`, with `expression` as its initializer, if any.
  expression,
  choice,     // An `if` and the `else`s after it: each child is an arm.
  arm,        // Runs its children if `expression` is true or absent.
  loop,       // Repeats three children; `continue` leaves the second.
  loop_test,  // Leaves the loop unless `expression` is true.
  switch_statement,
  case_label,  // With `value`.
  default_label,
  break_statement,
  continue_statement,
  return_statement,
  discard,
};

struct Statement {
  StatementKind kind;
  Location location;
  const Expression* expression = nullptr;
  Variable* variable = nullptr;
  uint32_t value = 0;
  std::vector<const Statement*> children;
};

struct Function {
  std::string name;
  Location location;
  Type result;
  std::vector<Variable*> parameters;
  const Statement* body = nullptr;  // None for a prototype, which another shader may define.
  std::vector<const Function*> callees;
  std::vector<const Expression*> returned_values;
  uint32_t return_count = 0;
  Precision precision = Precision::unspecified;
  bool is_precise = false;
  bool is_subroutine_type = false;
  std::vector<std::string> subroutine_types;  // Those whose uniforms may choose it.
  std::optional<uint32_t> subroutine_index;

  std::string signature() const;
};

// As in "f(int, vec2)".
std::string spell_call(std::string_view name, size_t count, FunctionRef<Type(size_t)> type_at);

// Where the parser is. Some calls are allowed only where every invocation is sure to reach them.
struct Placement {
  bool in_main = false;
  bool in_control_flow = false;
  bool after_return = false;
};

// One shader.
struct Unit {
  Stage stage = Stage::vertex;
  Language language;
  StageLayout layout;
  std::vector<Variable*> globals;  // With the built-in variables that it names.
  std::vector<const Statement*> global_initializers;
  bool says_precise = false;
  bool has_precise_members = false;  // In any structure.
  Placement placement;

  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Expression> expressions;
  std::deque<Statement> statements;
  std::deque<BuiltInFunction> built_in_functions;

  bool has(const Feature& feature) const { return language.has(feature.availability); }
  void require(const Feature& feature, const Location& location) const { glsl::require(language, feature, location); }
  // For a value that is copied as a whole. GLSL 1.10, unlike ES 1.00, does not look inside structures.
  void require_array_values(const Type& type, const Location& location) const;
};

}  // namespace tessera::shader::glsl
