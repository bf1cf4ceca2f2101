#include "gl/program/program_state.h"

#include "gl/buffer/buffer_state.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/state_rows.h"
#include "render/recorder.h"
#include "shader/limits.h"

namespace tessera::gl {
namespace {

namespace limits = shader::limits;

constexpr StateVariable program_variables[] = {
    {GL_CURRENT_PROGRAM, [](Context& context, GLuint,
                            OutputValues out) { out.put(name_of(Ref(context.state<ProgramState>().program()))); }},
    constant_row<limits::max_vertex_attributes>(GL_MAX_VERTEX_ATTRIBS),
    constant_row<limits::max_clip_distances>(GL_MAX_CLIP_DISTANCES),
    constant_row<limits::max_dual_source_draw_buffers>(GL_MAX_DUAL_SOURCE_DRAW_BUFFERS),
    constant_row<limits::max_varying_components>(GL_MAX_VARYING_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_GEOMETRY_INPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_GEOMETRY_OUTPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_FRAGMENT_INPUT_COMPONENTS),
    constant_row<limits::max_geometry_output_vertices>(GL_MAX_GEOMETRY_OUTPUT_VERTICES),
    constant_row<limits::max_geometry_total_output_components>(GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS),
    constant_row<limits::max_stage_uniform_components>(GL_MAX_VERTEX_UNIFORM_COMPONENTS),
    constant_row<limits::max_stage_uniform_components>(GL_MAX_GEOMETRY_UNIFORM_COMPONENTS),
    constant_row<limits::max_stage_uniform_components>(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS),
    constant_row<limits::max_combined_stage_uniform_components>(GL_MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS),
    constant_row<limits::max_combined_stage_uniform_components>(GL_MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS),
    constant_row<limits::max_combined_stage_uniform_components>(GL_MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS),
    constant_row<limits::max_stage_uniform_blocks>(GL_MAX_VERTEX_UNIFORM_BLOCKS),
    constant_row<limits::max_stage_uniform_blocks>(GL_MAX_GEOMETRY_UNIFORM_BLOCKS),
    constant_row<limits::max_stage_uniform_blocks>(GL_MAX_FRAGMENT_UNIFORM_BLOCKS),
    constant_row<limits::max_combined_uniform_blocks>(GL_MAX_COMBINED_UNIFORM_BLOCKS),
    constant_row<limits::max_uniform_buffer_bindings>(GL_MAX_UNIFORM_BUFFER_BINDINGS),
    constant_row<limits::max_uniform_block_size>(GL_MAX_UNIFORM_BLOCK_SIZE),
    constant_row<limits::max_stage_texture_units>(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_combined_texture_units>(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
    constant_row<limits::min_texel_offset>(GL_MIN_PROGRAM_TEXEL_OFFSET),
    constant_row<limits::max_texel_offset>(GL_MAX_PROGRAM_TEXEL_OFFSET),
    constant_row<limits::max_feedback_buffers>(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS),
    constant_row<limits::max_feedback_separate_components>(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS),
    constant_row<limits::max_feedback_interleaved_components>(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS),
};

void set_uniform_buffers(Context& context, const Executable& executable) {
  const std::vector<shader::UniformBlock>& blocks = executable.linked().uniform_blocks;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i].buffer == 0) continue;
    const BufferBinding& binding = context.state<BufferState>().uniform_bindings[executable.block_bindings[i]];
    context.recorder().set_uniform_buffer(blocks[i].buffer, binding.range());
  }
}

}  // namespace

std::span<const StateVariable> ProgramState::variables() const { return program_variables; }

void ProgramState::use(Context& context, Object* program, Executable* executable) {
  // Using the same program again is how a context sees what another has done to it.
  if (executable_ != executable || (executable && executable->revision != recorded_revision_)) {
    context.mark_dirty(Dirty::program | Dirty::textures);
  }
  executable_ = executable;
  if (program_ == program) return;
  hold_ = program ? NameHold(context.names(NameSpace::program), program->name()) : NameHold();
  program_ = program;
}

bool ProgramState::flush(Context& context) {
  Executable* drawn = context.has_fixed_function() ? context.state<LegacyPipeline>().prepare(context, executable_.get())
                                                   : executable_.get();
  if (!drawn) return false;
  if (executable_ && context.is_dirty(Dirty::program | Dirty::textures)) {
    const std::string conflict = drawn->find_sampler_conflict();
    if (!conflict.empty()) return context.reject(GL_INVALID_OPERATION, "{}", conflict);
  }
  if (context.is_dirty(Dirty::program | Dirty::uniforms)) {
    context.recorder().set_default_uniforms(std::as_bytes(std::span(drawn->uniform_words)));
  }
  if (recorded_ != drawn) {
    context.recorder().set_program(&drawn->code());
    recorded_ = drawn;
  }
  if (context.is_dirty(Dirty::program | Dirty::uniform_buffers)) set_uniform_buffers(context, *drawn);
  if (executable_) recorded_revision_ = executable_->revision;
  return true;
}

bool flush_program_state(Context& context) { return context.state<ProgramState>().flush(context); }

}  // namespace tessera::gl
