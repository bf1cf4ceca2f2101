#include "gl/program/pipeline_api.h"

#include <optional>
#include <string>

#include "gl/checks.h"
#include "gl/feedback/feedback_state.h"
#include "gl/names.h"
#include "gl/program/program_pipeline.h"
#include "gl/program/program_state.h"
#include "gl/program/stage_enums.h"

namespace tessera::gl {
namespace {

// Any command but glIsProgramPipeline makes an object of a generated name.
Ref<ProgramPipeline> checked_pipeline(Context& context, GLuint name) {
  return find_or_create_object<ProgramPipeline>(context, name, UnusedName::rejected);
}

bool check_feedback_inactive(Context& context) {
  return !context.state<FeedbackState>().is_active() ||
         context.reject(GL_INVALID_OPERATION, "the pipeline cannot change while transform feedback is active");
}

bool check_stage_bits(Context& context, GLbitfield stages) {
  GLbitfield unknown = stages == GL_ALL_SHADER_BITS ? 0 : stages;
  for (const StageEnums& enums : stage_enums) unknown &= ~enums.bit;
  return unknown == 0 || context.reject(GL_INVALID_VALUE, "stages has the bits {:#x}, which are no stages", unknown);
}

}  // namespace

void gen_program_pipelines(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::program_pipeline, count, names);
}

void create_program_pipelines(Context& context, GLsizei count, GLuint* names) {
  create_objects<ProgramPipeline>(context, count, names);
}

void delete_program_pipelines(Context& context, GLsizei count, const GLuint* names) {
  ProgramState& state = context.state<ProgramState>();
  delete_objects<ProgramPipeline>(context, count, names, [&](ProgramPipeline& pipeline) {
    if (state.pipeline() == &pipeline) state.bind_pipeline(context, nullptr);
  });
}

GLboolean is_program_pipeline(Context& context, GLuint name) {
  return has_object(context, ProgramPipeline::name_space, name);
}

void bind_program_pipeline(Context& context, GLuint name) {
  if (!check_feedback_inactive(context)) return;
  const Ref<ProgramPipeline> pipeline = name == 0 ? nullptr : checked_pipeline(context, name);
  if (name == 0 || pipeline) context.state<ProgramState>().bind_pipeline(context, pipeline.get());
}

void use_program_stages(Context& context, GLuint pipeline_name, GLbitfield stages, GLuint program_name) {
  const Ref<ProgramPipeline> pipeline = checked_pipeline(context, pipeline_name);
  if (!pipeline || !check_stage_bits(context, stages)) return;
  ProgramState& state = context.state<ProgramState>();
  const bool is_bound = pipeline == state.pipeline();
  if (is_bound && !state.program() && !check_feedback_inactive(context)) return;
  const Ref<Program> program = program_name == 0 ? nullptr : checked_linked_program(context, program_name);
  if (program_name != 0 && !program) return;
  if (program && !program->recipe.options.separable) {
    return context.raise(GL_INVALID_OPERATION, "program {} was not linked with GL_PROGRAM_SEPARABLE", program_name);
  }
  for (const shader::Stage stage : shader::all_stages) {
    if (!(stages & stage_enums[stage].bit)) continue;
    pipeline->stages[stage] = {context, program && program->reflection().has_stage(stage) ? program : nullptr};
    if (is_bound) state.note_pipeline_change(context, shader::stage_bit(stage));
  }
}

void active_shader_program(Context& context, GLuint pipeline_name, GLuint program_name) {
  const Ref<ProgramPipeline> pipeline = checked_pipeline(context, pipeline_name);
  if (!pipeline) return;
  const Ref<Program> program = program_name == 0 ? nullptr : checked_linked_program(context, program_name);
  if (program_name == 0 || program) pipeline->active = {context, program};
}

void validate_program_pipeline(Context& context, GLuint name) {
  const Ref<ProgramPipeline> pipeline = checked_pipeline(context, name);
  if (!pipeline) return;
  const std::string problem = context.state<ProgramState>().find_problem(context, *pipeline);
  pipeline->validated = problem.empty();
  pipeline->info_log = validation_log(problem);
}

void get_pipeline_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<ProgramPipeline> pipeline = checked_pipeline(context, name);
  if (!pipeline) return;
  if (const std::optional<shader::Stage> stage = find_stage(&StageEnums::type, parameter)) {
    return out.put(name_of(pipeline->stages[*stage].program));
  }
  switch (parameter) {
    case GL_ACTIVE_PROGRAM: return out.put(name_of(pipeline->active.program));
    case GL_VALIDATE_STATUS: return out.put(pipeline->validated);
    case GL_INFO_LOG_LENGTH: return out.put(query_length(pipeline->info_log));
    default: return context.raise(GL_INVALID_ENUM, "{} is not a parameter of program pipelines", EnumName{parameter});
  }
}

void get_program_pipeline_info_log(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length,
                                   GLchar* buffer) {
  if (const Ref<ProgramPipeline> pipeline = checked_object<ProgramPipeline>(context, name, GL_INVALID_VALUE))
    return_string(context, pipeline->info_log, buffer_size, length, buffer);
}

}  // namespace tessera::gl
