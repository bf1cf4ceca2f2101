#include "shader/link/resource_limits.h"

#include <algorithm>

#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

struct ResourceCounts {
  uint32_t components = 0;
  uint32_t samplers = 0;
  uint32_t images = 0;
  uint32_t counters = 0;
  uint32_t uniform_blocks = 0;
  uint32_t storage_blocks = 0;
};

struct ResourceLimit {
  uint32_t ResourceCounts::* count;
  std::string_view noun;
  uint32_t in_stage;
  uint32_t combined;  // What two stages use counts twice.
};
constexpr ResourceLimit resource_limits[] = {
    {&ResourceCounts::components, "uniform components", limits::max_stage_uniform_components, UINT32_MAX},
    {&ResourceCounts::samplers, "samplers", limits::max_stage_texture_units, limits::max_combined_texture_units},
    {&ResourceCounts::images, "images", limits::max_stage_image_uniforms, limits::max_combined_image_uniforms},
    {&ResourceCounts::counters, "atomic counters", limits::max_stage_atomic_counters,
     limits::max_combined_atomic_counters},
    {&ResourceCounts::uniform_blocks, "uniform blocks", limits::max_stage_uniform_blocks,
     limits::max_combined_uniform_blocks},
    {&ResourceCounts::storage_blocks, "storage blocks", limits::max_stage_storage_blocks,
     limits::max_combined_storage_blocks},
};

ResourceCounts count_resources(const LinkedProgram& program, StageMask stage) {
  ResourceCounts counts;
  for (const Resource& uniform : program.uniforms) {
    if (uniform.block >= 0 || !(uniform.stages & stage)) continue;
    const BasicType type = uniform.type;
    uint32_t& count = type.is_sampler()          ? counts.samplers
                      : type.is_image()          ? counts.images
                      : type.is_atomic_counter() ? counts.counters
                                                 : counts.components;
    count += word_count(type) * uniform.array_size;
  }
  const auto is_used = [&](const Resource& block) { return (block.stages & stage) != 0; };
  counts.uniform_blocks = std::ranges::count_if(program.uniform_blocks, is_used);
  counts.storage_blocks = std::ranges::count_if(program.storage_blocks, is_used);
  return counts;
}

}  // namespace

void check_resource_limits(const LinkedProgram& program, LinkLog& log) {
  ResourceCounts totals;
  for (const Stage stage : all_stages) {
    if (!program.has_stage(stage)) continue;
    const ResourceCounts counts = count_resources(program, stage_bit(stage));
    for (const auto& [count, noun, in_stage, combined] : resource_limits) {
      totals.*count += counts.*count;
      if (counts.*count <= in_stage) continue;
      log.error("the {} shader uses {} {}; the limit is {}", stage_name(stage), counts.*count, noun, in_stage);
    }
  }
  for (const auto& [count, noun, in_stage, combined] : resource_limits) {
    if (totals.*count > combined) log.error("the stages use {} {}; the limit is {}", totals.*count, noun, combined);
  }
}

}  // namespace tessera::shader
