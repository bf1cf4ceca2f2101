#include "gl/program/program_pipeline.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gl/context.h"
#include "shader/linker.h"

namespace tessera::gl {
namespace {

using shader::Stage;

// Past this many, the cache starts again. What was joined from deleted programs leaves it in no other way.
constexpr size_t max_joined_programs = 1024;

// The executables of the stages that draw, in pipeline order, with one entry for each run of stages.
std::vector<Ref<Executable>> drawing_parts(const ProgramPipeline& pipeline) {
  std::vector<Ref<Executable>> parts;
  for (const Stage stage : shader::all_stages) {
    Executable* executable = stage == Stage::compute ? nullptr : pipeline.executable_of(stage);
    if (executable && (parts.empty() || parts.back() != executable)) parts.emplace_back(executable);
  }
  return parts;
}

std::string find_program_problem(const ProgramPipeline& pipeline, const std::vector<Ref<Executable>>& parts) {
  for (const Stage stage : shader::all_stages) {
    const Executable* executable = pipeline.executable_of(stage);
    if (!executable) continue;
    const Program& program = *pipeline.stages[stage].program;
    if (!program.recipe.options.separable) return fmt::format("program {} is no longer separable", program.name());
    for (const Stage linked : shader::all_stages) {
      if (!executable->linked().has_stage(linked) || pipeline.executable_of(linked) == executable) continue;
      return fmt::format("program {} is in use, but not for its {} shader", program.name(), shader::stage_name(linked));
    }
    if (std::ranges::count(parts, executable, &Ref<Executable>::get) > 1) {
      return fmt::format("another program comes between two stages of program {}", program.name());
    }
  }
  return {};
}

std::string find_missing_stage(const Context& context, const ProgramPipeline& pipeline) {
  const auto has = [&](Stage stage) { return pipeline.executable_of(stage) != nullptr; };
  for (const Stage stage : {Stage::tess_control, Stage::tess_evaluation, Stage::geometry}) {
    if (has(stage) && !has(Stage::vertex))
      return fmt::format("a {} shader needs a vertex shader", shader::stage_name(stage));
  }
  if (std::ranges::none_of(shader::all_stages, has) && !context.has_fixed_function()) return "the pipeline is empty";
  if (!context.is_es()) return {};
  if (has(Stage::tess_control) != has(Stage::tess_evaluation)) return "the pipeline has only one tessellation shader";
  return {};
}

}  // namespace

HeldProgram::HeldProgram(Context& context, Ref<Program> held) : program(std::move(held)) {
  if (program) hold = NameHold(context.names(NameSpace::program), program->name());
}

Executable* ProgramPipeline::executable_of(Stage stage) const {
  const Ref<Program>& program = stages[stage].program;
  return program && program->installed->linked().has_stage(stage) ? program->installed.get() : nullptr;
}

JoinedStages PipelineJoiner::join(const Context& context, const ProgramPipeline& pipeline) {
  std::vector<Ref<Executable>> parts = drawing_parts(pipeline);
  std::string problem = find_program_problem(pipeline, parts);
  if (problem.empty()) problem = find_missing_stage(context, pipeline);
  if (!problem.empty() || parts.empty()) return {.problem = std::move(problem)};
  if (parts.size() == 1) return {parts.front()};

  Serials serials;
  for (const Ref<Executable>& part : parts) serials.push_back(part->serial());
  if (const auto found = joined_.find(serials); found != joined_.end()) return {found->second, std::move(parts)};

  std::vector<shader::StageGroup> groups;
  for (const Ref<Executable>& part : parts) groups.push_back(part->linked().groups.front());
  shader::LinkLog log;
  std::unique_ptr<const shader::LinkedProgram> linked = shader::join(std::move(groups), log);
  if (!linked) return {.problem = "its programs do not fit together:\n" + log.text()};
  const auto executable = make_ref<Executable>(std::move(linked));
  executable->set_name(fmt::format("pipeline {}", pipeline.name()));
  if (joined_.size() == max_joined_programs) joined_.clear();
  joined_.emplace(std::move(serials), executable);
  return {executable, std::move(parts)};
}

}  // namespace tessera::gl
