#include "shader/linker.h"

#include <algorithm>
#include <numeric>

#include "base/float_environment.h"
#include "ir/shader_ops.h"
#include "shader/feedback.h"
#include "shader/limits.h"
#include "shader/stage_lowering.h"

namespace tessera::shader {
namespace {

using Modules = std::vector<Ref<const Module>>;

// One module for each stage that the program has, in pipeline order.
Modules combine_stages(std::span<const Ref<const Module>> modules, LinkLog& log) {
  Modules stages;
  for (const Stage stage : all_stages) {
    Modules parts;
    std::ranges::copy_if(modules, std::back_inserter(parts), [&](const auto& part) { return part->stage == stage; });
    if (!parts.empty()) stages.push_back(parts.front()->combine(parts, log));
  }
  return stages;
}

uint64_t written_components(const Module& module) {
  uint64_t count = 0;
  for (const InterfaceVariable& variable : module.variables) {
    if (variable.storage == Storage::output && variable.used) count += variable.type.component_count();
  }
  return count;
}

void check_geometry_layout(const Module& module, LinkLog& log) {
  const StageLayout& layout = module.layout;
  if (!layout.input_primitive) log.error("the geometry shader does not declare its input primitive");
  if (!layout.output_primitive) log.error("the geometry shader does not declare its output primitive");
  if (!layout.max_vertices) return log.error("the geometry shader does not declare max_vertices");
  if (*layout.max_vertices > limits::max_geometry_output_vertices) {
    log.error("max_vertices is {}; the limit is {}", *layout.max_vertices, limits::max_geometry_output_vertices);
  } else if (*layout.max_vertices * written_components(module) > limits::max_geometry_total_output_components) {
    log.error("the geometry shader writes {} vertices of {} components; the limit is {} components in all",
              *layout.max_vertices, written_components(module), limits::max_geometry_total_output_components);
  }
}

void check_stage(const Module& module, LinkLog& log) {
  if (module.stage == Stage::geometry) check_geometry_layout(module, log);
  if (module.stage == Stage::vertex && module.version < 140 && !module.writes(BuiltIn::position)) {
    log.error("the vertex shader does not write gl_Position, as it must before GLSL 1.40");
  }
  if (module.writes(BuiltIn::clip_vertex) && module.writes(BuiltIn::clip_distance)) {
    log.error("the {} shader writes both gl_ClipVertex and gl_ClipDistance", stage_name(module.stage));
  }
}

ir::GeometryInterface geometry_interface(const StageLayout& layout) {
  constexpr std::array kinds = {ir::PrimitiveKind::point, ir::PrimitiveKind::line, ir::PrimitiveKind::triangle};
  return {vertex_count(*layout.input_primitive), kinds[static_cast<size_t>(*layout.output_primitive)],
          *layout.max_vertices};
}

ir::Varying fragment_varying(uint32_t slot, const Qualifiers& input) {
  ir::Varying varying = {.slot = static_cast<uint16_t>(slot), .centroid = input.sampling != Sampling::center};
  if (input.interpolation == Interpolation::noperspective) varying.interpolation = ir::Interpolation::linear;
  if (input.interpolation == Interpolation::flat) varying.interpolation = ir::Interpolation::flat;
  return varying;
}

class Linker {
 public:
  Linker(const Modules& stages, const Modules& uniform_owners, const LinkOptions& options, const Adaptation& adaptation,
         LinkedProgram& program, LinkLog& log)
      : stages_(stages),
        options_(options),
        adaptation_(adaptation),
        program_(program),
        log_(log),
        uniforms_(uniform_owners, log) {}

  void run(LinkLog& mismatches) {
    program_.code = make_ref<ir::Program>();
    match_interfaces(mismatches);
    // From the last stage back, so that each computes only what the next turns out to read.
    for (size_t position = stages_.size(); position-- > 0 && !log_.failed();) lower(*stages_[position]);
    if (log_.failed()) return;
    uniforms_.reflect(program_);
    for (const uint32_t slot : sampled_slots_) program_.samplers[slot].is_sampled = true;
    if (!program_.has_stage(Stage::vertex)) program_.code->stages[Stage::vertex] = std::make_shared<ir::Function>();
  }

 private:
  void match_interfaces(LinkLog& mismatches) {
    for (size_t position = 0; position < stages_.size(); ++position) {
      const Module& module = *stages_[position];
      check_stage(module, mismatches);
      program_.stages |= stage_bit(module.stage);
      matches_[module.stage] = position > 0 ? match_varyings(*stages_[position - 1], module, mismatches)
                                            : VaryingMatches(module.variables.size());
      Locations& locations = locations_[module.stage];
      if (module.stage == Stage::vertex) {
        locations = locate_attributes(module, options_.attribute_bindings, log_);
        program_.inputs = locations.resources;
      } else if (module.stage == Stage::fragment) {
        locations = locate_fragment_outputs(module, options_.output_bindings, log_);
        program_.outputs = locations.resources;
      }
    }
    if (program_.has_stage(Stage::vertex)) return;
    if (program_.has_stage(Stage::geometry)) log_.error("a geometry shader needs a vertex shader");
    if (!options_.captured_varyings.empty()) log_.error("transform feedback needs a vertex shader");
  }

  void lower(const Module& module) {
    VaryingSlots outputs = std::exchange(next_stage_inputs_, {});
    const bool feeds_rasteriser =
        module.stage == (program_.has_stage(Stage::geometry) ? Stage::geometry : Stage::vertex);
    if (feeds_rasteriser) capture_outputs(module, outputs);
    LoweredStage lowered = lower_stage(
        {module, uniforms_, locations_[module.stage], matches_[module.stage], outputs, adaptation_, feeds_rasteriser},
        log_);
    if (log_.failed()) return;

    const ir::ShaderSummary summary = summarise(lowered.function);
    sampled_slots_.insert(sampled_slots_.end(), summary.samplers.begin(), summary.samplers.end());
    if (module.stage == Stage::vertex) {
      for (const uint32_t slot : summary.inputs) program_.attribute_mask |= 1U << (slot / 4);
    } else {
      pack_inputs(module.stage, summary.inputs, lowered);
    }
    describe_stage(module);
    program_.code->stages[module.stage] = std::make_shared<ir::Function>(std::move(lowered.function));
  }

  void capture_outputs(const Module& module, VaryingSlots& outputs) {
    program_.writes_clip_distances = module.writes(BuiltIn::clip_distance);
    if (adaptation_.logs_vertices) return link_vertex_log(adaptation_.two_sided, outputs, program_.code->feedback);
    link_feedback(module, options_, outputs, program_, log_);
    if (outputs.size() > ir::vertex_slot::count - ir::vertex_slot::first_varying) {
      log_.error("the {} shader passes on {} components; the limit is {}", stage_name(module.stage), outputs.size(),
                 limits::max_varying_components);
    }
  }

  // Moves the varyings that survived optimisation to dense slots, which the stage before will write.
  void pack_inputs(Stage stage, std::span<const uint32_t> live_slots, LoweredStage& lowered) {
    constexpr uint32_t first = ir::vertex_slot::first_varying;
    std::vector<uint32_t> new_slots(first + lowered.varyings.size(), ir::dropped_slot);
    std::iota(new_slots.begin(), new_slots.begin() + first, 0);
    for (const uint32_t slot : live_slots) {
      if (slot < first) continue;
      const VaryingInput& input = lowered.varyings[slot - first];
      new_slots[slot] = next_stage_inputs_.add(input.source);
      if (stage != Stage::fragment) continue;
      program_.code->fragment.varyings.push_back(fragment_varying(new_slots[slot], input.qualifiers));
    }
    // Back colours are not the program's doing.
    const uint32_t limit = limits::max_varying_components + (adaptation_.two_sided ? 8 : 0);
    if (next_stage_inputs_.size() > limit) {
      return log_.error("the {} shader reads {} varying components; the limit is {}", stage_name(stage),
                        next_stage_inputs_.size(), limits::max_varying_components);
    }
    renumber_inputs(lowered.function, new_slots);
  }

  void describe_stage(const Module& module) {
    if (module.stage == Stage::geometry) {
      program_.geometry_layout = module.layout;
      program_.code->geometry = geometry_interface(module.layout);
    } else if (module.stage == Stage::fragment) {
      ir::FragmentInterface& fragment = program_.code->fragment;
      fragment.broadcasts_color = module.writes(BuiltIn::frag_color);
      fragment.origin_upper_left = module.layout.origin_upper_left;
      fragment.pixel_center_integer = module.layout.pixel_center_integer;
    }
  }

  const Modules& stages_;
  const LinkOptions& options_;
  const Adaptation adaptation_;
  LinkedProgram& program_;
  LinkLog& log_;
  UniformTable uniforms_;
  EnumArray<Stage, VaryingMatches> matches_;
  EnumArray<Stage, Locations> locations_;
  VaryingSlots next_stage_inputs_;  // By the outputs of the stage that is lowered next.
  std::vector<uint32_t> sampled_slots_;
};

}  // namespace

std::unique_ptr<const LinkedProgram> link(std::span<const Ref<const Module>> modules, const LinkOptions& options,
                                          LinkLog& log) {
  const FloatEnvironment environment;
  if (modules.empty() && !options.compatibility) log.error("the program has no shaders");
  const Modules stages = combine_stages(modules, log);
  if (log.failed()) return nullptr;

  auto program = std::make_unique<LinkedProgram>();
  Linker(stages, stages, options, Adaptation{}, *program, log).run(log);
  if (log.failed()) return nullptr;
  if (options.compatibility) {
    program->modules = stages;
    program->options = options;
  }
  return program;
}

std::unique_ptr<const LinkedProgram> relink(const LinkedProgram& program, const Substitutes& substitutes,
                                            const Adaptation& adaptation, LinkLog& log) {
  const FloatEnvironment environment;
  Modules stages;
  if (substitutes.vertex) stages.push_back(substitutes.vertex);
  for (const Ref<const Module>& own : program.modules) {
    if (own->stage == Stage::geometry && adaptation.skips_geometry_stage) continue;
    if (!(own->stage == Stage::fragment ? substitutes.fragment : substitutes.vertex)) stages.push_back(own);
  }
  if (substitutes.fragment) stages.push_back(substitutes.fragment);
  LinkOptions options = program.options;
  if (substitutes.vertex) options.captured_varyings.clear();

  auto variant = std::make_unique<LinkedProgram>();
  LinkLog mismatches;  // A varying that a substitute does not write reads as zero.
  Linker(stages, program.modules, options, adaptation, *variant, log).run(mismatches);
  if (log.failed()) return nullptr;
  return variant;
}

}  // namespace tessera::shader
