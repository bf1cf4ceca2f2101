#include "gl/program/program_state.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gl/buffer/buffer_state.h"
#include "gl/context.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/program/program_pipeline.h"
#include "gl/program/shared_strings.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

using shader::Stage;

constexpr shader::StageMask every_stage = UINT8_MAX;
constexpr Dirty new_program = Dirty::program | Dirty::textures;

void set_uniform_buffers(Context& context, const Executable& executable) {
  const shader::Resources& blocks = executable.linked().uniform_blocks;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!blocks[i].slot) continue;
    const BufferBinding& binding = context.state<BufferState>().uniform_bindings[executable.block_bindings[i]];
    context.recorder().set_uniform_buffer(*blocks[i].slot, binding.range());
  }
}

void set_storage_buffers(Context& context, const Executable& executable) {
  const BufferState& buffers = context.state<BufferState>();
  const shader::Resources& blocks = executable.linked().storage_blocks;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!blocks[i].slot) continue;
    context.recorder().set_storage_buffer(*blocks[i].slot,
                                          buffers.storage_bindings[executable.storage_bindings[i]].range());
  }
  for (const shader::Resource& counters : executable.linked().counter_buffers) {
    context.recorder().set_storage_buffer(*counters.slot, buffers.counter_bindings[counters.binding].range());
  }
}

}  // namespace

struct ProgramState::Pipelines {
  const JoinedStages& current() {
    if (!joined) joined = bound ? joiner.join(context, *bound) : JoinedStages{};
    return *joined;
  }

  const Context& context;
  Ref<ProgramPipeline> bound;
  std::optional<JoinedStages> joined;  // Made when it is first needed, since stages are set one at a time.
  PipelineJoiner joiner;
};

ProgramState::ProgramState(const Context& context, const Context* share)
    : named_strings(share ? share->state<ProgramState>().named_strings : std::make_shared<SharedStrings>()),
      pipelines_(new Pipelines{context}) {}
ProgramState::~ProgramState() = default;

ProgramPipeline* ProgramState::pipeline() const { return pipelines_->bound.get(); }

Executable* ProgramState::executable_of(Stage stage) const {
  if (used_) return used_->linked().has_stage(stage) ? used_.get() : nullptr;
  return pipeline() ? pipeline()->executable_of(stage) : nullptr;
}

Object* ProgramState::program_of(Stage stage) const {
  if (!executable_of(stage)) return nullptr;
  return used_ ? program_.get() : pipeline()->stages[stage].program.get();
}

Object* ProgramState::feedback_program() const {
  for (const Stage stage : {Stage::geometry, Stage::tess_evaluation, Stage::tess_control, Stage::vertex}) {
    if (Object* program = program_of(stage)) return program;
  }
  return nullptr;
}

Executable* ProgramState::active_in_pipeline() const {
  return pipeline() && pipeline()->active.program ? pipeline()->active.program->installed.get() : nullptr;
}

Executable* ProgramState::executable() const {
  if (used_) return used_->linked().has_stage(Stage::compute) ? nullptr : used_.get();
  return pipelines_->current().executable.get();
}

void ProgramState::use(Context& context, Program* program) {
  Executable* executable = program ? program->installed.get() : nullptr;
  // Using the same program again is how a context sees what another has done to it.
  const uint64_t revision = executable ? executable->revision : 0;
  if (std::exchange(known_revision_, revision) != revision || used_ != executable) context.mark_dirty(new_program);
  used_ = executable;
  forget_subroutines(context, every_stage);
  if (program_ == program) return;
  hold_ = program ? NameHold(context.names(NameSpace::program), program->name()) : NameHold();
  program_ = program;
}

void ProgramState::bind_pipeline(Context& context, ProgramPipeline* pipeline) {
  pipelines_->bound = pipeline;
  note_pipeline_change(context, every_stage);
}

void ProgramState::note_pipeline_change(Context& context, shader::StageMask stages) {
  pipelines_->joined.reset();
  if (used_) return;
  forget_subroutines(context, stages);
  context.mark_dirty(new_program);
}

void ProgramState::note_link(Context& context, Program& program) {
  if (program_ == &program) use(context, &program);
  for (const Stage stage : shader::all_stages) {
    if (pipeline() && pipeline()->stages[stage].program == &program)
      note_pipeline_change(context, shader::stage_bit(stage));
  }
}

// The choice lasts only until a stage's program is set again (GL 4.6 core, 7.10).
void ProgramState::forget_subroutines(Context& context, shader::StageMask stages) {
  for (const Stage stage : shader::all_stages) {
    if (!(stages & shader::stage_bit(stage)) || subroutines[stage].empty()) continue;
    subroutines[stage].clear();
    context.mark_dirty(Dirty::uniforms);
  }
}

std::string ProgramState::find_problem(const Context& context, const ProgramPipeline& pipeline) {
  const JoinedStages joined = pipelines_->joiner.join(context, pipeline);
  if (!joined.executable) {
    return joined.problem.empty() && !pipeline.executable_of(Stage::compute) ? "the pipeline is empty" : joined.problem;
  }
  joined.executable->take_bindings(joined.parts);
  return joined.executable->find_sampler_conflict();
}

bool ProgramState::flush_pipeline(Context& context) {
  const JoinedStages& joined = pipelines_->current();
  if (!joined.problem.empty()) {
    return context.reject(GL_INVALID_OPERATION, "program pipeline {} cannot draw: {}", pipeline()->name(),
                          joined.problem);
  }
  if (joined.parts.empty()) return true;
  if (context.is_dirty(new_program | Dirty::uniform_buffers | Dirty::shader_buffers)) {
    joined.executable->take_bindings(joined.parts);
  }
  if (context.is_dirty(Dirty::program | Dirty::uniforms)) joined.executable->take_words(joined.parts);
  return true;
}

std::span<const uint32_t> ProgramState::words_with_subroutines(const Executable& executable) {
  if (!executable.linked().has_subroutine_uniforms) return executable.uniform_words;
  chosen_words_ = executable.uniform_words;
  for (const Stage stage : shader::all_stages) {
    const std::vector<shader::SubroutineLocation>& locations = executable.linked().subroutines[stage].locations;
    for (size_t i = 0; i < std::min(locations.size(), subroutines[stage].size()); ++i) {
      if (locations[i].uniform) chosen_words_[locations[i].word] = subroutines[stage][i];
    }
  }
  return chosen_words_;
}

bool ProgramState::record(Context& context, Executable& executable, bool checks_samplers) {
  if (checks_samplers && context.is_dirty(new_program)) {
    const std::string conflict = executable.find_sampler_conflict();
    if (!conflict.empty()) return context.reject(GL_INVALID_OPERATION, "{}", conflict);
  }
  if (context.is_dirty(Dirty::program | Dirty::uniforms)) {
    context.recorder().set_default_uniforms(std::as_bytes(words_with_subroutines(executable)));
  }
  if (recorded_ != &executable) {
    context.recorder().set_program(&executable.code());
    recorded_ = &executable;
  }
  if (context.is_dirty(Dirty::program | Dirty::uniform_buffers)) set_uniform_buffers(context, executable);
  if (context.is_dirty(Dirty::program | Dirty::shader_buffers)) set_storage_buffers(context, executable);
  return true;
}

bool ProgramState::flush(Context& context) {
  if (!used_ && pipeline() && !flush_pipeline(context)) return false;
  Executable* own = executable();
  Executable* drawn = context.has_fixed_function() ? context.state<LegacyPipeline>().prepare(context, own) : own;
  return drawn && record(context, *drawn, /*checks_samplers=*/own != nullptr);
}

Executable* ProgramState::flush_compute(Context& context) {
  Executable* executable = executable_of(Stage::compute);
  if (!executable) {
    context.raise(GL_INVALID_OPERATION, "no program with a compute shader is in use");
    return nullptr;
  }
  // Draws and dispatches share the recorder's slots. These bits stay set until the next draw has filled them again.
  context.mark_dirty(new_program);
  return record(context, *executable, /*checks_samplers=*/true) ? executable : nullptr;
}

bool flush_program_state(Context& context) { return context.state<ProgramState>().flush(context); }

Executable* flush_compute_program(Context& context) { return context.state<ProgramState>().flush_compute(context); }

}  // namespace tessera::gl
