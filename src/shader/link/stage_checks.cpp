#include "shader/link/stage_checks.h"

#include <algorithm>
#include <map>

#include "shader/interface.h"
#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

// Only the words that turn out to be read count against a stage's limit. This bounds the work on the others.
constexpr uint32_t max_declared_varying_words = 32 * limits::max_varying_components;

struct OutputWords {
  uint64_t vertex = 0;
  uint64_t patch = 0;
  uint64_t built_in = 0;  // These count in neither of the others.
};

OutputWords written_words(const Module& module) {
  OutputWords words;
  for (const InterfaceVariable& variable : module.variables) {
    if (variable.storage != Storage::output || !variable.used) continue;
    uint64_t& count = is_built_in(variable) ? words.built_in : variable.qualifiers.patch ? words.patch : words.vertex;
    count += word_count(per_vertex_type(module, variable));
  }
  return words;
}

void check_range(std::string_view subject, uint64_t value, uint32_t least, uint32_t most, LinkLog& log) {
  if (value < least || value > most) log.error("{} is {}, but must be from {} to {}", subject, value, least, most);
}

void check_tess_control_outputs(const Module& module, LinkLog& log) {
  const OutputWords words = written_words(module);
  check_range("the count of the tessellation control shader's components for each vertex", words.vertex, 0,
              limits::max_varying_components, log);
  check_range("the count of the tessellation control shader's patch components", words.patch, 0,
              limits::max_tess_patch_components, log);
}

void check_geometry_layout(const Module& module, LinkLog& log) {
  const StageLayout& layout = module.layout;
  if (!layout.input_primitive) log.error("the geometry shader does not declare its input primitive");
  if (!layout.output_primitive) log.error("the geometry shader does not declare its output primitive");
  if (!layout.max_vertices) return log.error("the geometry shader does not declare max_vertices");
  check_range("max_vertices", *layout.max_vertices, 0, limits::max_geometry_output_vertices, log);
  check_range("invocations", layout.invocations.value_or(1), 1, limits::max_geometry_invocations, log);
  if (layout.emitted_streams >> limits::max_vertex_streams != 0) {
    log.error("the geometry shader uses a stream outside the limits of 0 to {}", limits::max_vertex_streams - 1);
  } else if (layout.emitted_streams > 1 && layout.output_primitive != OutputPrimitive::points) {
    log.error("a geometry shader that uses streams other than 0 must emit points");
  }
  const OutputWords written = written_words(module);
  const uint64_t words = written.vertex + written.built_in;
  if (*layout.max_vertices * words > limits::max_geometry_total_output_components) {
    log.error("the geometry shader writes {} vertices of {} components; the limit is {} components in all",
              *layout.max_vertices, words, limits::max_geometry_total_output_components);
  }
}

void check_compute_layout(const StageLayout& layout, LinkLog& log) {
  if (layout.local_size.has_value() == layout.variable_local_size) {
    return log.error("the compute shader must declare either a fixed or a variable local size");
  }
  if (!layout.local_size) return;
  const std::array<uint32_t, 3>& size = *layout.local_size;
  for (size_t i = 0; i < size.size(); ++i) check_range("a local size", size[i], 1, limits::max_work_group_size[i], log);
  if (log.failed()) return;
  check_range("the size of a work group", uint64_t{size[0]} * size[1] * size[2], 1, limits::max_work_group_invocations,
              log);
}

void check_distances(const Module& module, LinkLog& log) {
  uint32_t count = 0;
  for (const InterfaceVariable& variable : module.variables) {
    const bool is_written = variable.storage == Storage::output && variable.used;
    if (is_written && is_distance(variable.qualifiers.built_in)) count += variable.type.component_count();
  }
  check_range("the count of clip and cull distances", count, 0, limits::max_combined_clip_and_cull_distances, log);
  if (module.writes(BuiltIn::clip_vertex) && count > 0) {
    log.error("the {} shader writes both gl_ClipVertex and a clip or cull distance", stage_name(module.stage));
  }
}

// Variables may share a location only if they take different components and are alike (GLSL 4.60, 4.4.1).
bool may_share_location(const LocatedVector& a, const LocatedVector& b) {
  return a.type.is_floating() == b.type.is_floating() && a.type.is_wide() == b.type.is_wide() &&
         effective_interpolation(*a.qualifiers) == effective_interpolation(*b.qualifiers) &&
         a.qualifiers->sampling == b.qualifiers->sampling;
}

void check_varying_locations(const Module& module, Storage storage, LinkLog& log) {
  struct Occupant {
    LocatedVector vector;
    bool is_per_patch = false;
    uint8_t components = 0;
  };
  std::map<uint64_t, Occupant> occupants;
  for (const InterfaceVariable& variable : module.variables) {
    if (variable.storage != storage || is_built_in(variable)) continue;
    std::string_view fault;
    for_each_located_vector(module, variable, [&](const LocatedVector& vector) {
      for (uint64_t word = vector.first_word(); word < vector.first_word() + vector.word_count(); ++word) {
        const uint64_t location = word / words_per_location;
        const bool is_per_patch = variable.qualifiers.patch;
        Occupant& occupant = occupants.try_emplace(location, Occupant{vector, is_per_patch}).first->second;
        const uint8_t component = 1 << word % words_per_location;
        if (location >= limits::max_varying_vectors) fault = "lies past the last location";
        // Older versions of glslang gave overlapping locations to outputs that only transform feedback reads.
        if ((occupant.components & component) && !module.is_spirv) fault = "overlaps another variable";
        if (!may_share_location(occupant.vector, vector) || occupant.is_per_patch != is_per_patch) {
          fault = "shares a location with another kind of variable";
        }
        occupant.components |= component;
      }
    });
    if (!fault.empty())
      log.error("'{}' of the {} shader {}", variable.interface_name(), stage_name(module.stage), fault);
  }
}

void check_position(const Module& vertex, LinkLog& log) {
  if (vertex.is_es || vertex.is_spirv || vertex.version >= 140 || vertex.writes(BuiltIn::position)) return;
  log.error("the vertex shader does not write gl_Position, as it must before GLSL 1.40");
}

// In GLSL ES, a block with a fixed layout counts against the limits even if it is never used (ES 3.2, 7.6).
void check_declared_blocks(const Module& module, LinkLog& log) {
  uint64_t uniform_blocks = 0;
  uint64_t storage_blocks = 0;
  for (const InterfaceVariable& variable : module.variables) {
    if (!variable.is_block() || variable.qualifiers.packing == BlockPacking::packed) continue;
    if (variable.storage == Storage::uniform) uniform_blocks += variable.type.element_count();
    if (variable.storage == Storage::buffer) storage_blocks += variable.type.element_count();
  }
  check_range("the count of a stage's uniform blocks", uniform_blocks, 0, limits::max_stage_uniform_blocks, log);
  check_range("the count of a stage's storage blocks", storage_blocks, 0, limits::max_stage_storage_blocks, log);
}

bool check_declared_sizes(const Module& module, LinkLog& log) {
  for (const InterfaceVariable& variable : module.variables) {
    if (variable.storage != Storage::input && variable.storage != Storage::output) continue;
    if (word_count(per_vertex_type(module, variable)) <= max_declared_varying_words) continue;
    log.error("'{}' does not fit: a stage has room for {} components of inputs or outputs", variable.interface_name(),
              limits::max_varying_components);
    return false;
  }
  return true;
}

}  // namespace

void check_languages(const Modules& shaders, LinkLog& log) {
  for (const Ref<const Module>& shader : shaders) {
    const Module& first = *shaders.front();
    if (shader->is_spirv != first.is_spirv) return log.error("the program mixes SPIR-V and GLSL shaders");
    if (shader->is_es != first.is_es) return log.error("the program mixes GLSL ES and desktop GLSL shaders");
    if (shader->is_es && shader->version != first.version) {
      return log.error("the program mixes GLSL ES versions {} and {}", first.version, shader->version);
    }
  }
}

void check_stage_set(const Modules& stages, const LinkOptions& options, LinkLog& log) {
  const auto has = [&](Stage stage) {
    return std::ranges::any_of(stages, [&](const Ref<const Module>& module) { return module->stage == stage; });
  };
  if (stages.empty() && !options.compatibility) log.error("the program has no shaders");
  if (has(Stage::compute) && stages.size() > 1) log.error("a compute shader cannot be linked with other stages");
  const bool rasterises_vertices = has(Stage::vertex) && !has(Stage::tess_evaluation) && !has(Stage::geometry);
  if (rasterises_vertices) check_position(*stages.front(), log);
  if (options.separable || has(Stage::compute)) return;
  for (const Stage stage : {Stage::tess_control, Stage::tess_evaluation, Stage::geometry}) {
    if (has(stage) && !has(Stage::vertex)) log.error("a {} shader needs a vertex shader", stage_name(stage));
  }
  if (!options.is_es) return;
  if (!has(Stage::vertex) || !has(Stage::fragment)) log.error("the program needs a vertex and a fragment shader");
  if (has(Stage::tess_control) != has(Stage::tess_evaluation)) {
    log.error("the program has only one of the two tessellation shaders");
  }
}

void check_stage(const Module& module, LinkLog& log) {
  if (!check_declared_sizes(module, log)) return;
  if (module.is_es) check_declared_blocks(module, log);
  if (module.stage == Stage::compute) return check_compute_layout(module.layout, log);
  if (module.stage != Stage::vertex) check_varying_locations(module, Storage::input, log);
  if (module.stage != Stage::fragment) check_varying_locations(module, Storage::output, log);
  if (module.stage == Stage::tess_control) check_tess_control_outputs(module, log);
  if (module.stage == Stage::geometry) check_geometry_layout(module, log);
  check_distances(module, log);
}

ir::TessellationInterface tessellation_interface(const Modules& stages, LinkLog& log) {
  StageLayout merged;
  const auto merge = [&](auto& setting, const auto& other) {
    if (setting && other && setting != other) log.error("the tessellation shaders disagree on their layout");
    if (other) setting = other;
  };
  for (const Ref<const Module>& module : stages) {
    merge(merged.patch_vertices, module->layout.patch_vertices);
    merge(merged.domain, module->layout.domain);
    merge(merged.spacing, module->layout.spacing);
    merge(merged.clockwise, module->layout.clockwise);
    merged.point_mode |= module->layout.point_mode;
  }
  for (const Ref<const Module>& module : stages) {
    if (module->stage == Stage::tess_control) {
      check_range("the tessellation control shader's 'vertices'", merged.patch_vertices.value_or(0), 1,
                  limits::max_patch_vertices, log);
    } else if (module->stage == Stage::tess_evaluation && !merged.domain) {
      log.error("the tessellation evaluation shader does not declare triangles, quads or isolines");
    }
  }
  return {merged.patch_vertices.value_or(0), merged.domain.value_or(ir::TessellationDomain::triangles),
          merged.spacing.value_or(ir::TessellationSpacing::equal), merged.clockwise.value_or(false), merged.point_mode};
}

}  // namespace tessera::shader
