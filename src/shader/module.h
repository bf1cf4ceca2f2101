#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/ref.h"
#include "shader/stage.h"
#include "shader/type.h"

namespace tessera::ir {
class Builder;
class Value;
}  // namespace tessera::ir

// What a front end gives the linker, whatever language it reads.
namespace tessera::shader {

class LinkLog;
struct StateValue;

enum class Storage : uint8_t { input, output, uniform };

// An input, an output or a uniform. If its type is a block, or an array of blocks, it is an interface block, which is
// known to other stages and to the API by the type's name.
//
// Built-in variables are listed if they are used or redeclared. The members of the output block gl_PerVertex are
// variables of their own; gl_in is an array of blocks whose members have Qualifiers::built_in. All inputs of a
// geometry shader but gl_PrimitiveIDIn are arrays with one element for each vertex.
struct InterfaceVariable {
  std::string name;  // For a block, its instance name, which may be empty.
  Type type;         // After Module::combine, no array in it is unsized.
  Storage storage = Storage::uniform;
  Qualifiers qualifiers;
  bool used = false;                  // Statically read, or for an output, statically written.
  bool implicitly_sized = false;      // Declared with [], and sized by the largest index.
  std::vector<uint32_t> initializer;  // Of a uniform: the bits of each component, with 1 for true. Or empty.

  bool is_block() const { return type.without_arrays().is_block(); }
  const std::string& interface_name() const { return is_block() ? type.without_arrays().record_name() : name; }
  // Whether two shaders mean the same variable by these. Their types may still disagree.
  bool is_same_as(const InterfaceVariable& other) const {
    return is_block() == other.is_block() && interface_name() == other.interface_name();
  }
  // Whether another shader may give this array the size that it left open.
  bool can_grow_to(const Type& larger) const {
    return implicitly_sized && type.is_array() && larger.is_array() && type.element().matches(larger.element()) &&
           type.length() <= larger.length();
  }
};

enum class InputPrimitive : uint8_t { points, lines, lines_adjacency, triangles, triangles_adjacency };
enum class OutputPrimitive : uint8_t { points, line_strip, triangle_strip };

constexpr uint32_t vertex_count(InputPrimitive primitive) {
  return std::array<uint32_t, 5>{1, 2, 4, 3, 6}[static_cast<size_t>(primitive)];
}

// Layout qualifiers that belong to a whole stage. The linker reports those that are missing.
struct StageLayout {
  std::optional<InputPrimitive> input_primitive;
  std::optional<OutputPrimitive> output_primitive;
  std::optional<uint32_t> max_vertices;
  bool origin_upper_left = false;
  bool pixel_center_integer = false;
  bool all_outputs_invariant = false;     // Then the next stage's inputs may say so or not.
  std::optional<Type> per_vertex_inputs;  // The block gl_PerVertex, where the stage redeclares it.
  std::optional<Type> per_vertex_outputs;
};

// One step from a value to a part of it: a member, an element, a column of a matrix or a component of a vector.
struct AccessStep {
  uint32_t index = 0;
  const ir::Value* dynamic_index = nullptr;  // An integer that replaces `index`. The linker keeps it in bounds.
};

// Where the linker has put a stage's interface variables. Variables are indices into Module::variables, and components
// count through the flat list of a value (see Type::component_count). A boolean is a mask; a sampler is an integer.
// The front end keeps inputs and outputs in variables of its own: it may load every used input on entry, and it
// stores every used output on leaving main or, in a geometry shader, before it emits each vertex.
class StageStorage {
 public:
  virtual ir::Value load_input(uint32_t variable, uint32_t component) = 0;
  virtual void store_output(uint32_t variable, uint32_t component, ir::Value value) = 0;

  // Appends each component of the part of a uniform, or of a uniform block, that the path leads to. That makes the
  // part active, so load as narrow a part as the shader names. The result may be used anywhere that this call
  // dominates.
  virtual void load_uniform(uint32_t variable, std::span<const AccessStep> path,
                            std::vector<ir::Value>& components) = 0;

  // The same for a stage that does not list its built-in variables (see LegacyStage). Not for a geometry shader.
  virtual ir::Value load_built_in(BuiltIn built_in, uint32_t component) = 0;
  virtual void store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) = 0;
  virtual ir::Value load_attribute(uint32_t location, uint32_t component) = 0;
  // The slot of a sampler that always reads this texture unit.
  virtual uint32_t unit_sampler(uint32_t unit, BasicType type) = 0;

  virtual ir::Value load_state(const StateValue& value, uint32_t component) = 0;
  // Of the value `offset` indices after `first`. The linker keeps that integer below `count`.
  virtual ir::Value load_indexed_state(const StateValue& first, uint32_t count, ir::Value offset,
                                       uint32_t component) = 0;

  virtual Stage stage() const = 0;
  // Every value that a sampler of this type can have.
  virtual std::vector<uint32_t> sampler_slots(BasicType type) const = 0;

 protected:
  ~StageStorage() = default;
};

// One compiled shader. Immutable once the front end returns it.
class Module : public RefCounted {
 public:
  // Joins all of a program's modules for this stage, of which this is the first and perhaps the only one, into a module
  // that can be lowered. Reports conflicts between them, and missing or recursive functions, and then returns null.
  virtual Ref<const Module> combine(std::span<const Ref<const Module>> modules, LinkLog& log) const = 0;

  // Emits the whole of a combined stage, but does not finish the builder. Reports a shader that is too large.
  virtual void lower(ir::Builder& builder, StageStorage& storage, LinkLog& log) const = 0;

  // Whether the stage statically writes this built-in output.
  bool writes(BuiltIn built_in) const {
    for (const InterfaceVariable& variable : variables) {
      if (variable.storage == Storage::output && variable.used && variable.qualifiers.built_in == built_in) return true;
    }
    return false;
  }

  Stage stage = Stage::vertex;
  uint16_t version = 110;  // Of GLSL, whose rules for linking changed over time. The highest, when combined.
  std::vector<InterfaceVariable> variables;
  StageLayout layout;
};

}  // namespace tessera::shader
