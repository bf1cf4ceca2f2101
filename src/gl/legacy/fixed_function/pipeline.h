#pragma once

#include <memory>

#include "gl/chapter.h"
#include "gl/program/executable.h"
#include "shader/legacy/adaptation.h"

namespace tessera::render {
struct RasterState;
}

namespace tessera::gl {

// A stage that is neither GLSL nor fixed function. Modules with the same serial (see next_code_serial) must be alike.
struct SubstituteStage {
  Ref<const shader::Module> module;
  uint64_t serial = 0;
};

// For the driver's own draws. A stage here takes the place of whatever the application has chosen.
struct PipelineOverride {
  SubstituteStage vertex;
  SubstituteStage fragment;
  uint8_t logged_words = 0;  // For these three, see shader::Adaptation.
  bool skips_geometry_stage = false;
  shader::PixelSource pixel_source = shader::PixelSource::none;
};

// Makes what a draw runs in a compatibility context: the program in use, with fixed function for the stages that it
// lacks, adapted to the state, and with the values of the state that it reads.
class LegacyPipeline final : public ChapterState {
 public:
  static constexpr Chapter chapter = Chapter::legacy_pipeline;
  LegacyPipeline();
  ~LegacyPipeline() override;

  // Whether the application has put no program in the place of this stage.
  static bool is_fixed_function(Context& context, shader::Stage stage);

  void set_override(Context& context, const PipelineOverride& stages);
  // Before each draw: sprites replace texture coordinates only in points.
  void set_primitives(Context& context, ir::PrimitiveKind kind);

  // `program` may be null. Gives null after an error. Marks as dirty what its choice changes.
  Executable* prepare(Context& context, Executable* program);
  void adapt_points(Context& context, render::RasterState& state) const;

 private:
  struct Key;
  struct Cache;

  Key make_key(Context& context, const Executable* program, const PipelineOverride& stages) const;
  bool choose(Context& context, Executable* program);
  void refresh_variant(Context& context, const Ref<Executable>& program);

  PipelineOverride override_;
  ir::PrimitiveKind primitives_ = ir::PrimitiveKind::triangle;
  bool has_fixed_vertex_stage_ = true;
  bool sizes_points_ = false;
  std::unique_ptr<Cache> cache_;
  Ref<Executable> chosen_;
};

}  // namespace tessera::gl
