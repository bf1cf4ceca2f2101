#pragma once

#include <vector>

#include "base/ref.h"
#include "ir/shader.h"
#include "shader/legacy/state_value.h"
#include "shader/link_options.h"
#include "shader/module.h"
#include "shader/resources.h"

namespace tessera::shader {

// What one uniform location names: a uniform of the default block, or one element of it.
struct UniformLocation {
  BasicType type;  // Void if it names nothing.
  bool is_array = false;
  bool is_reserved = false;    // By a layout qualifier. If the type is void, that uniform is not active.
  uint32_t elements_left = 1;  // This one included.
  uint32_t first = 0;          // The first word in the default block or, for a sampler or an image, the slot.
};

// Of a sampler or an image.
struct OpaqueSlot {
  BasicType type;
  uint32_t initial_unit = 0;
  bool is_accessed = false;  // Some access survived optimisation, so a draw needs the texture.
};

struct SubroutineLocation {
  std::optional<uint32_t> uniform;  // Its index, if the location has an active one.
  uint32_t word = 0;                // In the default block.
};

struct StageSubroutines {
  Resources functions;  // By their indices. A gap has no name.
  Resources uniforms;
  std::vector<SubroutineLocation> locations;
};

using Modules = std::vector<Ref<const Module>>;

// The stages that were linked together, and so share their uniforms.
struct StageGroup {
  Modules modules;
  LinkOptions options;
};

// The result of a successful link. Immutable.
struct LinkedProgram {
  Ref<ir::Program> code;
  StageMask stages = 0;
  InputPrimitive geometry_input = InputPrimitive::points;
  uint32_t attribute_mask = 0;  // A bit for each location that the code reads.
  bool writes_clip_distances = false;
  bool has_subroutine_uniforms = false;

  Resources inputs;   // Of the first stage.
  Resources outputs;  // Of the last.
  Resources captured_varyings;
  Resources feedback_buffers;
  Resources uniforms;
  Resources uniform_blocks;
  Resources counter_buffers;
  Resources buffer_variables;
  Resources storage_blocks;
  EnumArray<Stage, StageSubroutines> subroutines;

  std::vector<UniformLocation> uniform_locations;
  std::vector<uint32_t> initial_uniform_words;  // The default block: tight, column-major, and with 1 for true.
  std::vector<OpaqueSlot> samplers;
  std::vector<OpaqueSlot> images;
  std::vector<StateValue> state;  // A draw appends these to the default block.

  // What relink() and join() start from. Kept only if the options allow one of them.
  std::vector<StageGroup> groups;

  bool has_stage(Stage stage) const { return (stages & stage_bit(stage)) != 0; }
};

}  // namespace tessera::shader
