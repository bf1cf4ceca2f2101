#pragma once

#include <map>
#include <string>
#include <vector>

#include "gl/program/program.h"

namespace tessera::gl {

// Keeps a program, and its name, for as long as it is in use.
struct HeldProgram {
  HeldProgram() = default;
  HeldProgram(Context& context, Ref<Program> held);

  Ref<Program> program;
  NameHold hold;
};

struct ProgramPipeline final : Object {
  static constexpr NameSpace name_space = NameSpace::program_pipeline;
  explicit ProgramPipeline(GLuint name) : Object(GL_PROGRAM_PIPELINE, name) {}

  // Null if the stage has no program, or its program was linked again without that stage.
  Executable* executable_of(shader::Stage stage) const;

  EnumArray<shader::Stage, HeldProgram> stages;
  HeldProgram active;  // The one that glUniform sets.
  bool validated = false;
  std::string info_log;
};

// What draws run while a pipeline is bound.
struct JoinedStages {
  Ref<Executable> executable;          // Null if the pipeline has no stage that draws, or has a problem.
  std::vector<Ref<Executable>> parts;  // Where it takes its values from. Empty if it is one program's own.
  std::string problem;                 // Why the pipeline cannot draw (GL 4.6 core, 11.1.3.11).
};

// Links the stages of a pipeline as if they were one program, so that separate programs lose nothing to it: each stage
// computes only what the next one reads.
class PipelineJoiner {
 public:
  JoinedStages join(const Context& context, const ProgramPipeline& pipeline);

 private:
  using Serials = std::vector<uint64_t>;
  std::map<Serials, Ref<Executable>> joined_;
};

}  // namespace tessera::gl
