#include "shader/linker.h"

#include <algorithm>
#include <numeric>

#include "base/float_environment.h"
#include "ir/shader_interface.h"
#include "shader/limits.h"
#include "shader/link/feedback.h"
#include "shader/link/interface_reflection.h"
#include "shader/link/resource_limits.h"
#include "shader/link/stage_checks.h"
#include "shader/link/stage_lowering.h"
#include "shader/link/uniform_reflection.h"
#include "shader/link/varying_checks.h"

namespace tessera::shader {
namespace {

// Feedback may capture a whole set of varyings that the next stage does not read.
static_assert(ir::vertex_slot::first_varying + 2 * limits::max_varying_components <= ir::vertex_slot::count);
static_assert(ir::patch_slot::first_varying + limits::max_tess_patch_components <= ir::patch_slot::end);

// One module for each stage that the program has, in pipeline order.
Modules combine_stages(const Modules& modules, LinkLog& log) {
  Modules stages;
  for (const Stage stage : all_stages) {
    Modules parts;
    std::ranges::copy_if(modules, std::back_inserter(parts), [&](const auto& part) { return part->stage == stage; });
    if (!parts.empty()) stages.push_back(parts.front()->combine(parts, log));
  }
  return stages;
}

Modules stages_of(std::span<const StageGroup> groups) {
  Modules stages;
  for (const StageGroup& group : groups) stages.insert(stages.end(), group.modules.begin(), group.modules.end());
  return stages;
}

ir::GeometryInterface geometry_interface(const StageLayout& layout) {
  constexpr std::array kinds = {ir::PrimitiveKind::point, ir::PrimitiveKind::line, ir::PrimitiveKind::triangle};
  return {vertex_count(*layout.input_primitive), kinds[static_cast<size_t>(*layout.output_primitive)],
          *layout.max_vertices, layout.invocations.value_or(1)};
}

ir::Varying fragment_varying(uint32_t slot, const Qualifiers& input) {
  ir::Varying varying = {.slot = static_cast<uint16_t>(slot),
                         .centroid = input.sampling == Sampling::centroid,
                         .per_sample = input.sampling == Sampling::sample};
  if (input.interpolation == Interpolation::noperspective) varying.interpolation = ir::Interpolation::linear;
  if (input.interpolation == Interpolation::flat) varying.interpolation = ir::Interpolation::flat;
  return varying;
}

bool asks_for_samples(const InterfaceVariable& variable) {
  const auto is_per_sample = [](const Qualifiers& qualifiers) {
    return qualifiers.sampling == Sampling::sample || qualifiers.built_in == BuiltIn::sample_id ||
           qualifiers.built_in == BuiltIn::sample_position;
  };
  if (variable.storage != Storage::input || !variable.used) return false;
  if (!variable.is_block()) return is_per_sample(variable.qualifiers);
  return std::ranges::any_of(variable.type.without_arrays().members(), is_per_sample, &Member::qualifiers);
}

void describe_fragment_stage(const Module& module, ir::FragmentInterface& fragment) {
  const StageLayout& layout = module.layout;
  fragment.broadcasts_color = module.writes(BuiltIn::frag_color);
  fragment.origin_upper_left = layout.origin_upper_left;
  fragment.pixel_center_integer = layout.pixel_center_integer;
  fragment.per_sample = std::ranges::any_of(module.variables, asks_for_samples);
  fragment.early_tests = layout.early_fragment_tests || layout.post_depth_coverage;
  fragment.post_depth_coverage = layout.post_depth_coverage;
  fragment.advanced_blends = layout.advanced_blends;
}

void index_names(LinkedProgram& program) {
  for (Resources* list : {&program.inputs, &program.outputs, &program.captured_varyings, &program.uniforms,
                          &program.uniform_blocks, &program.buffer_variables, &program.storage_blocks}) {
    list->index_names();
  }
  for (const Stage stage : all_stages) {
    program.subroutines[stage].functions.index_names();
    program.subroutines[stage].uniforms.index_names();
  }
}

// Makes code of stages that have passed their checks.
class Linker {
 public:
  Linker(std::span<const StageGroup> groups, const Modules& stages, const Adaptation& adaptation, LinkLog& log)
      : groups_(groups), stages_(stages), adaptation_(adaptation), log_(log), uniforms_(groups, log) {}

  // Null after an error.
  std::unique_ptr<LinkedProgram> run(Reflection extent) {
    program_->code = make_ref<ir::Program>();
    program_->code->tessellation = tessellation_interface(stages_, log_);
    for (const Ref<const Module>& module : stages_) describe_stage(*module);
    // From the last stage back, so that each computes only what the next turns out to read.
    for (size_t position = stages_.size(); position-- > 0 && !log_.failed();) lower(position);
    if (!log_.failed()) reflect(extent);
    if (log_.failed()) return nullptr;
    if (!program_->has_stage(Stage::vertex) && !program_->has_stage(Stage::compute)) {
      program_->code->stages[Stage::vertex] = std::make_shared<ir::Function>();
    }
    return std::move(program_);
  }

 private:
  // Those of the program that the stage came from. A substitute has none.
  const LinkOptions& options_of(const Module& module) const {
    const auto has_module = [&](const StageGroup& group) {
      return std::ranges::find(group.modules, &module, &Ref<const Module>::get) != group.modules.end();
    };
    const auto group = std::ranges::find_if(groups_, has_module);
    return group == groups_.end() ? no_options_ : group->options;
  }

  void describe_stage(const Module& module) {
    ir::Program& code = *program_->code;
    program_->stages |= stage_bit(module.stage);
    if (module.stage < Stage::fragment) last_vertex_stage_ = module.stage;
    if (module.stage == Stage::vertex) {
      locations_[module.stage] = locate_attributes(module, options_of(module).attribute_bindings, log_);
    } else if (module.stage == Stage::geometry) {
      code.geometry = geometry_interface(module.layout);
      program_->geometry_input = *module.layout.input_primitive;
    } else if (module.stage == Stage::fragment) {
      locations_[module.stage] = locate_fragment_outputs(module, options_of(module).output_bindings, log_);
      describe_fragment_stage(module, code.fragment);
    } else if (module.stage == Stage::compute && module.layout.local_size) {
      code.compute.local_size = *module.layout.local_size;
    }
  }

  void lower(size_t position) {
    const Module& module = *stages_[position];
    const VaryingMatches matches = position > 0 ? VaryingMatches(*stages_[position - 1], module) : VaryingMatches();
    VaryingSlots outputs = std::exchange(next_stage_inputs_, {});
    const bool feeds_rasteriser = module.stage == last_vertex_stage_;
    if (feeds_rasteriser) capture_outputs(module, outputs);
    LoweredStage lowered = lower_stage(
        {module, uniforms_, locations_[module.stage], matches, outputs, adaptation_, feeds_rasteriser}, log_);
    if (outputs.vertex_words() > ir::vertex_slot::count - ir::vertex_slot::first_varying ||
        outputs.patch_words() > limits::max_tess_patch_components) {
      log_.error("the {} shader passes on more components than the limit of {}", stage_name(module.stage),
                 limits::max_varying_components);
    }
    if (log_.failed()) return;

    const ir::ShaderSummary summary = summarise(lowered.function);
    accessed_samplers_.insert(accessed_samplers_.end(), summary.samplers.begin(), summary.samplers.end());
    accessed_images_.insert(accessed_images_.end(), summary.images.begin(), summary.images.end());
    if (module.stage == Stage::vertex) {
      for (const uint32_t slot : summary.inputs) {
        program_->attribute_mask |= 1U << (slot / words_per_location % ir::max_vertex_attributes);
      }
    } else {
      pack_inputs(module.stage, summary.inputs, lowered);
    }
    program_->code->stages[module.stage] = std::make_shared<ir::Function>(std::move(lowered.function));
  }

  void capture_outputs(const Module& module, VaryingSlots& outputs) {
    program_->writes_clip_distances = module.writes(BuiltIn::clip_distance);
    if (adaptation_.logged_words != 0)
      return link_vertex_log(adaptation_.logged_words, adaptation_.two_sided, outputs, program_->code->feedback);
    link_feedback(module, options_of(module), outputs, *program_, log_);
  }

  // Moves the varyings that survived optimisation to dense slots, which the stage before will write.
  void pack_inputs(Stage stage, std::span<const uint32_t> live_slots, LoweredStage& lowered) {
    std::vector<uint32_t> new_slots(first_unpacked_slot + lowered.varyings.size(), ir::dropped_slot);
    std::iota(new_slots.begin(), new_slots.begin() + first_unpacked_slot, 0);
    uint32_t own_words = 0;  // Built-in varyings, such as back colours, do not count against the limit.
    for (const uint32_t slot : live_slots) {
      if (slot < first_unpacked_slot) continue;
      const auto& [source, qualifiers] = lowered.varyings[slot - first_unpacked_slot];
      new_slots[slot] = next_stage_inputs_.add(source, qualifiers.patch);
      own_words += !qualifiers.patch && !is_color(qualifiers.built_in);
      if (stage != Stage::fragment) continue;
      program_->code->fragment.varyings.push_back(fragment_varying(new_slots[slot], qualifiers));
    }
    if (own_words > limits::max_varying_components) {
      return log_.error("the {} shader reads {} varying components; the limit is {}", stage_name(stage), own_words,
                        limits::max_varying_components);
    }
    renumber_inputs(lowered.function, new_slots);
  }

  void reflect(Reflection extent) {
    uniforms_.describe(*program_);
    for (const uint32_t slot : accessed_samplers_) program_->samplers[slot].is_accessed = true;
    for (const uint32_t slot : accessed_images_) program_->images[slot].is_accessed = true;
    reflect_uniforms(uniforms_, stages_, extent, *program_, log_);
    if (extent != Reflection::full || stages_.empty()) return;
    check_resource_limits(*program_, log_);
    const Module& first = *stages_.front();
    const Module& last = *stages_.back();
    const Locations unlocated;
    program_->inputs =
        reflect_interface(first, Storage::input, first.stage == Stage::vertex ? locations_[first.stage] : unlocated);
    program_->outputs =
        reflect_interface(last, Storage::output, last.stage == Stage::fragment ? locations_[last.stage] : unlocated);
    index_names(*program_);
  }

  const std::span<const StageGroup> groups_;
  const Modules& stages_;
  const Adaptation adaptation_;
  const LinkOptions no_options_;
  LinkLog& log_;
  std::unique_ptr<LinkedProgram> program_ = std::make_unique<LinkedProgram>();
  UniformTable uniforms_;
  std::optional<Stage> last_vertex_stage_;
  EnumArray<Stage, Locations> locations_;
  VaryingSlots next_stage_inputs_;  // By the outputs of the stage that is lowered next.
  std::vector<uint32_t> accessed_samplers_;
  std::vector<uint32_t> accessed_images_;
};

void check_program(const Modules& stages, const LinkOptions& options, LinkLog& log) {
  check_stage_set(stages, options, log);
  for (const Ref<const Module>& module : stages) check_stage(*module, log);
  for (size_t i = 1; i < stages.size() && !log.failed(); ++i)
    check_varyings(*stages[i - 1], *stages[i], options.separable, log);
  const bool makes_vertices = !stages.empty() && stages.front()->stage < Stage::fragment;
  if (!options.captured_varyings.empty() && !makes_vertices) {
    log.error("transform feedback needs a vertex, tessellation or geometry shader");
  }
}

// Where two programs meet, desktop GL leaves a mismatch undefined, and we read zeros. ES makes it an error.
void check_seams(std::span<const StageGroup> groups, LinkLog& log) {
  for (size_t i = 1; i < groups.size(); ++i) {
    if (groups[i].options.is_es) check_exact_match(*groups[i - 1].modules.back(), *groups[i].modules.front(), log);
  }
}

}  // namespace

std::unique_ptr<const LinkedProgram> link(std::span<const Ref<const Module>> modules, const LinkOptions& options,
                                          LinkLog& log) {
  const FloatEnvironment environment;
  const Modules shaders(modules.begin(), modules.end());
  check_languages(shaders, log);
  if (log.failed()) return nullptr;
  std::vector<StageGroup> groups = {{combine_stages(shaders, log), options}};
  const Modules& stages = groups.front().modules;
  if (!log.failed()) check_program(stages, options, log);
  if (log.failed()) return nullptr;

  std::unique_ptr<LinkedProgram> program = Linker(groups, stages, Adaptation{}, log).run(Reflection::full);
  if (program && (options.compatibility || options.separable)) program->groups = std::move(groups);
  return program;
}

std::unique_ptr<const LinkedProgram> join(std::vector<StageGroup> groups, LinkLog& log) {
  const FloatEnvironment environment;
  const Modules stages = stages_of(groups);
  check_seams(groups, log);
  if (log.failed()) return nullptr;
  std::unique_ptr<LinkedProgram> program = Linker(groups, stages, Adaptation{}, log).run(Reflection::bindings);
  if (program) program->groups = std::move(groups);
  return program;
}

std::unique_ptr<const LinkedProgram> relink(const LinkedProgram& program, const Substitutes& substitutes,
                                            const Adaptation& adaptation, LinkLog& log) {
  const FloatEnvironment environment;
  Modules stages = stages_of(program.groups);
  std::erase_if(stages, [&](const Ref<const Module>& own) {
    if (own->stage == Stage::fragment) return substitutes.fragment != nullptr;
    return substitutes.vertex != nullptr || (own->stage != Stage::vertex && adaptation.skips_geometry_stage);
  });
  if (substitutes.vertex) stages.insert(stages.begin(), substitutes.vertex);
  if (substitutes.fragment) stages.push_back(substitutes.fragment);
  return Linker(program.groups, stages, adaptation, log).run(Reflection::bindings);
}

}  // namespace tessera::shader
