#include "gl/legacy/fixed_function/pipeline.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/assembly/assembly_state.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/keys.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/state_values.h"
#include "gl/pixels/pixel_state.h"
#include "gl/program/program_state.h"
#include "gl/state/raster_state.h"
#include "gl/state_rows.h"
#include "render/draw_state.h"
#include "render/geometry/tessellator.h"
#include "shader/linker.h"

namespace tessera::gl {
namespace {

using shader::Stage;

// Past this many, the cache starts again. Variants of deleted programs leave it in no other way.
constexpr size_t max_cached_variants = 1024;

constexpr Dirty affects_code =
    Dirty::program | Dirty::fixed_function | Dirty::textures | Dirty::raster | Dirty::framebuffer;
constexpr Dirty affects_values =
    Dirty::program | Dirty::fixed_function | Dirty::uniforms | Dirty::raster | Dirty::viewport | Dirty::framebuffer;

bool has_stage(const Executable* program, Stage stage) { return program && program->linked().has_stage(stage); }

// Fills in the stage of an enabled ARB program, unless an override or a shader comes first.
bool choose_assembly_stage(Context& context, const Executable* program, Stage stage, SubstituteStage& chosen) {
  const AssemblyState::Target& target = context.state<AssemblyState>().target(stage);
  if (!target.is_enabled || chosen.module || has_stage(program, stage)) return true;
  chosen = {target.program->module, target.program->serial};
  return chosen.module || context.reject(GL_INVALID_OPERATION, "{} is enabled, but its program {} has no valid string",
                                         EnumName{target.program->target()}, target.program->name());
}

ir::PrimitiveKind rasterised_kind(const Executable& program, ir::PrimitiveKind drawn) {
  const ir::Program& code = *program.linked().code;
  if (code.stages[Stage::geometry]) return code.geometry.output;
  return code.stages[Stage::tess_evaluation] ? render::tessellated_kind(code.tessellation) : drawn;
}

bool draws_points(const RasterState& raster, ir::PrimitiveKind kind) {
  if (kind != ir::PrimitiveKind::triangle) return kind == ir::PrimitiveKind::point;
  const bool culls_front = raster.cull_face && raster.cull_mode == GL_FRONT;
  return (culls_front ? raster.back_polygon_mode : raster.front_polygon_mode) == GL_POINT;
}

shader::Adaptation current_adaptation(Context& context, bool has_fixed_vertex_stage, ir::PrimitiveKind kind) {
  const LightingState& lighting = context.state<LightingState>();
  const EffectsState& effects = context.state<EffectsState>();
  const RasterState& raster = context.state<RasterState>();
  shader::Adaptation adaptation = {
      .clamps_vertex_colors = clamps_vertex_colors(context),
      .passes_edge_flag = raster.front_polygon_mode != GL_FILL || raster.back_polygon_mode != GL_FILL,
      .clip_planes = raster.clip_distances,
      .two_sided = has_fixed_vertex_stage ? lighting.lighting && lighting.two_sided : lighting.program_two_sided,
      .flat_colors = lighting.shade_model == GL_FLAT,
      .replaced_coordinates =
          effects.point_sprite && draws_points(raster, kind) ? effects.replaced_coordinates : uint8_t{0},
  };
  if (effects.alpha_test && !draws_integers(context)) {
    adaptation.alpha_test = static_cast<shader::AlphaTest>(effects.alpha_function - GL_NEVER);
  }
  // An unsigned normalised target clamps by itself, but only after the alpha test.
  adaptation.clamps_fragment_colors =
      clamps_fragment_colors(context) &&
      (adaptation.alpha_test != shader::AlphaTest::always || !draws_unsigned_normalized(context));
  return adaptation;
}

Ref<Executable> make_variant(const Executable* program, const shader::Substitutes& substitutes,
                             const shader::Adaptation& adaptation, shader::LinkLog& log) {
  const shader::LinkedProgram no_program;
  std::unique_ptr<const shader::LinkedProgram> linked =
      relink(program ? program->linked() : no_program, substitutes, adaptation, log);
  if (!linked) return nullptr;
  auto variant = make_ref<Executable>(std::move(linked));
  variant->set_name(program ? program->name() : "fixed function and assembly programs");
  return variant;
}

}  // namespace

struct LegacyPipeline::Key {
  struct Settings {
    bool has_fixed_vertex_stage = false;
    bool has_fixed_fragment_stage = false;
    shader::Adaptation adaptation;
    shader::FixedVertexKey vertex;
    shader::FixedFragmentKey fragment;
  };
  static_assert(std::has_unique_object_representations_v<Settings>);

  std::array<uint64_t, 3> serials{};  // Of the program and of the substitute stages, or zero.
  Settings settings;

  bool operator<(const Key& other) const {
    return serials != other.serials ? serials < other.serials
                                    : std::memcmp(&settings, &other.settings, sizeof(settings)) < 0;
  }
};

struct LegacyPipeline::Cache {
  std::map<Key, Ref<Executable>> variants;
};

LegacyPipeline::LegacyPipeline() : cache_(std::make_unique<Cache>()) {}
LegacyPipeline::~LegacyPipeline() = default;

bool LegacyPipeline::is_fixed_function(Context& context, Stage stage) {
  return !context.state<ProgramState>().executable_of(stage) &&
         !context.state<AssemblyState>().target(stage).is_enabled;
}

void LegacyPipeline::set_override(Context& context, const PipelineOverride& stages) {
  override_ = stages;
  context.mark_dirty(Dirty::fixed_function);
}

void LegacyPipeline::set_primitives(Context& context, ir::PrimitiveKind kind) {
  update(context, primitives_, kind, context.state<EffectsState>().point_sprite ? Dirty::fixed_function : Dirty::none);
}

LegacyPipeline::Key LegacyPipeline::make_key(Context& context, const Executable* program,
                                             const PipelineOverride& stages) const {
  Key key = {.serials = {program ? program->serial() : 0, stages.vertex.serial, stages.fragment.serial}};
  Key::Settings& settings = key.settings;
  const bool has_own_vertex_stage = !stages.vertex.module && has_stage(program, Stage::vertex);
  settings.has_fixed_vertex_stage = !stages.vertex.module && !has_own_vertex_stage;
  settings.has_fixed_fragment_stage = !stages.fragment.module && !has_stage(program, Stage::fragment);

  const ir::PrimitiveKind rasterised = has_own_vertex_stage ? rasterised_kind(*program, primitives_) : primitives_;
  settings.adaptation = current_adaptation(context, settings.has_fixed_vertex_stage, rasterised);
  settings.adaptation.logged_words = stages.logged_words;
  settings.adaptation.skips_geometry_stage = stages.skips_geometry_stage;
  settings.adaptation.pixel_source = stages.pixel_source;
  if (stages.pixel_source != shader::PixelSource::none) settings.adaptation.two_sided = false;
  if (has_own_vertex_stage && program->linked().writes_clip_distances) settings.adaptation.clip_planes = 0;

  uint8_t read_units = UINT8_MAX;
  if (settings.has_fixed_fragment_stage) {
    settings.fragment = fixed_fragment_key(context, settings.has_fixed_vertex_stage);
    if (stages.logged_words == 0) read_units = settings.fragment.enabled_units;
  }
  if (settings.has_fixed_vertex_stage) settings.vertex = fixed_vertex_key(context, read_units);
  return key;
}

bool LegacyPipeline::choose(Context& context, Executable* program) {
  PipelineOverride stages = override_;
  if (!choose_assembly_stage(context, program, Stage::vertex, stages.vertex) ||
      !choose_assembly_stage(context, program, Stage::fragment, stages.fragment)) {
    return false;
  }
  const Key key = make_key(context, program, stages);
  const Key::Settings& settings = key.settings;
  update(context, has_fixed_vertex_stage_, settings.has_fixed_vertex_stage, Dirty::raster);
  update(context, sizes_points_, settings.vertex.attenuates_points || settings.vertex.has_point_size_array,
         Dirty::raster);

  const bool runs_as_linked = !stages.vertex.module && !stages.fragment.module && !settings.has_fixed_vertex_stage &&
                              !settings.has_fixed_fragment_stage && settings.adaptation == shader::Adaptation{};
  Executable* chosen = nullptr;
  if (runs_as_linked && program->linked().state.empty()) {
    chosen = program;
  } else if (const auto found = cache_->variants.find(key); found != cache_->variants.end()) {
    chosen = found->second.get();
  } else {
    const shader::Substitutes substitutes = {
        settings.has_fixed_vertex_stage ? make_fixed_vertex_stage(settings.vertex) : stages.vertex.module,
        settings.has_fixed_fragment_stage ? make_fixed_fragment_stage(settings.fragment) : stages.fragment.module};
    shader::LinkLog log;
    const Ref<Executable> variant =
        runs_as_linked ? program->duplicate() : make_variant(program, substitutes, settings.adaptation, log);
    if (!variant) return context.reject(GL_INVALID_OPERATION, "the program cannot run with this state: {}", log.text());
    if (cache_->variants.size() == max_cached_variants) cache_->variants.clear();
    chosen = cache_->variants.emplace(key, variant).first->second.get();
  }
  if (chosen_ != chosen) {
    chosen_ = chosen;
    context.mark_dirty(Dirty::program | Dirty::textures);
  }
  return true;
}

// A variant belongs to this context alone, so it can hold this context's state after the program's uniforms.
void LegacyPipeline::refresh_variant(Context& context, const Ref<Executable>& program) {
  const std::span sources(&program, program ? 1 : 0);
  if (context.is_dirty(Dirty::textures | Dirty::uniform_buffers | Dirty::shader_buffers))
    chosen_->take_bindings(sources);
  // Only fixed function takes a tracked colour from the vertex; for programs it is the current colour.
  const bool follows_color = (program || !has_fixed_vertex_stage_) && context.state<LightingState>().color_material;
  if (!context.is_dirty(follows_color ? affects_values | Dirty::vertex_array : affects_values)) return;
  context.mark_dirty(Dirty::uniforms);
  uint32_t* words = chosen_->take_words(sources);
  for (const shader::StateValue& value : chosen_->linked().state) {
    const Vec4 vector = read_state_value(context, value);
    std::memcpy(words, vector.data(), sizeof(vector));
    words += vector.size();
  }
}

Executable* LegacyPipeline::prepare(Context& context, Executable* program) {
  if (context.is_dirty(affects_code) && !choose(context, program)) return nullptr;
  if (chosen_ != program) refresh_variant(context, program);
  return chosen_.get();
}

void LegacyPipeline::adapt_points(Context& context, render::RasterState& state) const {
  const EffectsState& effects = context.state<EffectsState>();
  state.points_are_sprites = effects.point_sprite;
  state.point_size = std::min(std::max(state.point_size, effects.least_point_size), effects.greatest_point_size);
  if (has_fixed_vertex_stage_) state.program_sets_point_size = sizes_points_;
}

}  // namespace tessera::gl
