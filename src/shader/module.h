#pragma once

#include <array>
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
struct Atomic;
struct InterpolationPoint;
}  // namespace tessera::ir

// What a front end gives the linker, whatever language it reads.
namespace tessera::shader {

class LinkLog;
struct StateValue;

enum class Storage : uint8_t { input, output, uniform, buffer, shared };

// A variable whose storage the linker decides. If its type is a block, or an array of blocks, it is an interface block,
// which is known to other stages and to the API by the type's name. A subroutine uniform is a uniform.
//
// Built-in variables are listed if they are used or redeclared. The members of the output block gl_PerVertex are
// variables of their own; gl_in and gl_out are arrays of blocks whose members have Qualifiers::built_in. Where
// has_vertex_index() says so, a variable is an array with one element for each vertex.
struct InterfaceVariable {
  std::string name;  // For a block, its instance name, which may be empty. From SPIR-V, every name may be empty.
  Type type;         // After Module::combine, only the last member of a buffer block may be an unsized array.
  Storage storage = Storage::uniform;
  Qualifiers qualifiers;
  bool used = false;                  // Statically read, or for an output, statically written.
  bool implicitly_sized = false;      // Declared with [], and sized by the largest index.
  std::vector<uint64_t> initializer;  // Of a uniform: the bits of each component, with 1 for true. Or empty.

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

// Whether the variable's outermost dimension counts the vertices of a primitive or a patch.
bool has_vertex_index(Stage stage, const InterfaceVariable& variable);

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
  std::optional<uint32_t> invocations;

  std::optional<uint32_t> patch_vertices;  // That a tessellation control shader writes.
  // Of an evaluation shader. In SPIR-V, these and the one above may be in either tessellation stage.
  std::optional<ir::TessellationDomain> domain;
  std::optional<ir::TessellationSpacing> spacing;
  std::optional<bool> clockwise;
  bool point_mode = false;

  std::optional<std::array<uint32_t, 3>> local_size;
  bool variable_local_size = false;

  bool has_xfb_qualifiers = false;  // Any at all, so that the shader decides what feedback captures.
  std::array<std::optional<uint32_t>, ir::max_feedback_buffers> xfb_strides;
  uint8_t emitted_streams = 0;  // A bit for each stream that a geometry shader's calls name.

  bool early_fragment_tests = false;
  bool post_depth_coverage = false;
  uint16_t advanced_blends = 0;  // See ir::FragmentInterface.
  bool origin_upper_left = false;
  bool pixel_center_integer = false;
  bool all_outputs_invariant = false;  // Then the next stage's inputs may say so or not.
  // The block gl_PerVertex, or a fragment shader's gl_PerFragment, where the stage redeclares it.
  std::optional<Type> per_vertex_inputs;
  std::optional<Type> per_vertex_outputs;
};

// One step from a value to a part of it: a member, an element, a column of a matrix or a component of a vector.
struct AccessStep {
  uint32_t index = 0;
  const ir::Value* dynamic_index = nullptr;  // An integer that replaces `index`. The linker keeps it in bounds.
};

using AccessPath = std::span<const AccessStep>;

// Where the linker has put a stage's interface variables. Variables are indices into Module::variables, and components
// count through the flat list of a value (see Type::component_count). A boolean is a mask, a 64-bit number is one
// value, and a sampler, an image, an atomic counter or a subroutine is an Int.
class StageStorage {
 public:
  // The front end keeps inputs and outputs in variables of its own: it may load every used input on entry, and it
  // stores every used output on leaving main or, in a geometry shader, before it emits each vertex. To load a fragment
  // output is to read the framebuffer.
  virtual ir::Value load_input(uint32_t variable, uint32_t component) = 0;
  virtual void store_output(uint32_t variable, uint32_t component, ir::Value value) = 0;
  virtual ir::Value interpolate(uint32_t variable, uint32_t component, const ir::InterpolationPoint& point) = 0;

  // Appends each component of the part of a variable that the path leads to. That makes the part active, so load as
  // narrow a part as the shader names. This is the only way to uniforms, buffers, shared variables and the outputs of a
  // tessellation control shader. It serves for inputs too, and is the cheaper way to those of tessellation shaders.
  virtual void load(uint32_t variable, AccessPath path, std::vector<ir::Value>& components) = 0;
  // To a buffer, a shared variable, or an output of a tessellation control shader.
  virtual void store(uint32_t variable, AccessPath path, std::span<const ir::Value> components) = 0;
  // On a 32-bit scalar in a buffer or a shared variable. Gives the old value, in the scalar's type.
  virtual ir::Value atomic(uint32_t variable, AccessPath path, const ir::Atomic& operation) = 0;
  virtual ir::Value counter_atomic(ir::Value counter, const ir::Atomic& operation) = 0;
  virtual ir::Value load_counter(ir::Value counter) = 0;
  // The Int length of the unsized array that the path leads to.
  virtual ir::Value runtime_length(uint32_t variable, AccessPath path) = 0;

  // For a vertex or fragment stage that does not list its built-in variables (see LegacyStage).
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
  // Every value that a sampler or an image of this type can have.
  virtual std::vector<uint32_t> sampler_slots(BasicType type) const = 0;

 protected:
  ~StageStorage() = default;
};

// A function that subroutine uniforms can choose.
struct Subroutine {
  std::string name;
  uint32_t index = 0;              // Unique in the stage. It is the value of a uniform that chooses the function.
  std::vector<std::string> types;  // The names of its subroutine types.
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
  bool is_es = false;
  bool is_spirv = false;  // Then variables match by location or binding, and never by name.
  std::vector<InterfaceVariable> variables;
  std::vector<Subroutine> subroutines;
  StageLayout layout;
};

}  // namespace tessera::shader
