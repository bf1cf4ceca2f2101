#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gl/chapter.h"
#include "gl/name_table.h"
#include "gl/program/executable.h"

namespace tessera::gl {

class SharedStrings;
struct Program;
struct ProgramPipeline;

// The program in use, and the bound pipeline, which counts only while there is none.
class ProgramState final : public ChapterState {
 public:
  static constexpr Chapter chapter = Chapter::programs;
  ProgramState(const Context& context, const Context* share);
  ~ProgramState() override;
  std::span<const StateVariable> variables() const override;

  Object* program() const { return program_.get(); }  // That of glUseProgram.
  ProgramPipeline* pipeline() const;

  // What supplies one stage, or null. An executable outlives a failed link of its program.
  Object* program_of(shader::Stage stage) const;
  Executable* executable_of(shader::Stage stage) const;
  // The program of the last stage before the rasteriser.
  Object* feedback_program() const;
  // What glUniform sets.
  Executable* uniform_target() const { return used_ ? used_.get() : active_in_pipeline(); }

  // The application's stages that draw, as one executable. Null if there are none, or they cannot run.
  Executable* executable() const;
  // What draws or dispatches run, once flushed. In a compatibility context it may be a variant, or fixed function.
  Executable& drawn() const { return *recorded_; }

  void use(Context& context, Program* program);
  void bind_pipeline(Context& context, ProgramPipeline* pipeline);
  void note_pipeline_change(Context& context, shader::StageMask stages);
  void note_link(Context& context, Program& program);
  // This context has changed a value or a binding of the executable.
  void note_change(Executable& executable) {
    ++executable.revision;
    known_revision_ += used_ == &executable;
  }
  // Why this pipeline, bound or not, cannot draw. Empty if it can.
  std::string find_problem(const Context& context, const ProgramPipeline& pipeline);

  bool flush(Context& context);
  Executable* flush_compute(Context& context);

  const std::shared_ptr<SharedStrings> named_strings;
  uint32_t compiler_threads = UINT32_MAX;  // Only a hint: compiling is over before a thread could take it up.
  // The function at each subroutine uniform location. Empty until the application chooses.
  EnumArray<shader::Stage, std::vector<uint32_t>> subroutines;

 private:
  struct Pipelines;

  Executable* active_in_pipeline() const;
  void forget_subroutines(Context& context, shader::StageMask stages);
  bool flush_pipeline(Context& context);
  bool record(Context& context, Executable& executable, bool checks_samplers);
  std::span<const uint32_t> words_with_subroutines(const Executable& executable);

  Ref<Object> program_;
  NameHold hold_;
  Ref<Executable> used_;
  uint64_t known_revision_ = 0;  // Behind that of `used_` if another context has changed it.
  std::unique_ptr<Pipelines> pipelines_;
  Ref<Executable> recorded_;            // The recorder points into its uniforms.
  std::vector<uint32_t> chosen_words_;  // Or into these, since the choice of subroutines is each context's own.
};

// Gives the recorder the program, its uniforms and its buffers. False if the draw must be skipped: with an error, or
// silently because there is neither a program nor fixed function.
bool flush_program_state(Context& context);
// The same for a dispatch. Null after an error.
Executable* flush_compute_program(Context& context);

}  // namespace tessera::gl
