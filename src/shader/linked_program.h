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
  BasicType type;
  bool is_array = false;
  uint32_t elements_left = 1;  // This one included.
  uint32_t first = 0;          // The first word in the default block or, for a sampler, the slot.
};

struct SamplerSlot {
  BasicType type;
  uint32_t initial_unit = 0;
  bool is_sampled = false;  // Some lookup survived optimisation, so a draw needs the texture.
};

// The result of a successful link. Immutable.
struct LinkedProgram {
  Ref<ir::Program> code;
  StageMask stages = 0;
  StageLayout geometry_layout;

  std::vector<Resource> inputs;   // Of the vertex stage.
  uint32_t attribute_mask = 0;    // A bit for each location that the code reads.
  std::vector<Resource> outputs;  // Of the fragment stage.
  std::vector<Resource> captured_varyings;

  std::vector<Resource> uniforms;
  std::vector<UniformBlock> uniform_blocks;
  std::vector<UniformLocation> uniform_locations;
  std::vector<uint32_t> initial_uniform_words;  // The default block: tight, column-major, and with 1 for true.
  std::vector<SamplerSlot> samplers;
  std::vector<StateValue> state;  // A draw appends these to the default block.

  // What relink() starts from. Kept only with LinkOptions::compatibility.
  std::vector<Ref<const Module>> modules;
  LinkOptions options;
  bool writes_clip_distances = false;

  bool has_stage(Stage stage) const { return (stages & stage_bit(stage)) != 0; }
};

}  // namespace tessera::shader
