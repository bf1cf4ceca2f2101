#include "gl/legacy/assembly/assembly_api.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "base/problems.h"
#include "gl/checks.h"
#include "gl/debug/source_excerpt.h"
#include "gl/legacy/assembly/assembly_state.h"
#include "gl/names.h"
#include "gl/program/executable.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

namespace limits = shader::arb::limits;
using shader::arb::Program;
using Target = AssemblyState::Target;

constexpr Dirty stage_changed = Dirty::fixed_function | Dirty::uniforms;

template <Target AssemblyState::* target>
constexpr Capability enable_row(GLenum name) {
  return {name, [](Context& context, GLuint) { return member_of(context, target).is_enabled; },
          [](Context& context, GLuint, bool enabled) {
            update(context, member_of(context, target).is_enabled, enabled, stage_changed);
          }};
}

constexpr Capability assembly_capabilities[] = {
    enable_row<&AssemblyState::vertex>(GL_VERTEX_PROGRAM_ARB),
    enable_row<&AssemblyState::fragment>(GL_FRAGMENT_PROGRAM_ARB),
};

constexpr StateVariable assembly_variables[] = {
    member_row<&AssemblyState::error_position>(GL_PROGRAM_ERROR_POSITION_ARB),
};

// What a program may use only so much of. Nothing is emulated, so the native figures are the same.
struct ProgramResource {
  GLenum used, native_used, most, native_most;
  uint32_t limit;
  size_t (*count)(const Program& program);
  GLenum only_target = GL_NONE;
};

constexpr ProgramResource program_resources[] = {
    {GL_PROGRAM_INSTRUCTIONS_ARB, GL_PROGRAM_NATIVE_INSTRUCTIONS_ARB, GL_MAX_PROGRAM_INSTRUCTIONS_ARB,
     GL_MAX_PROGRAM_NATIVE_INSTRUCTIONS_ARB, limits::max_instructions,
     [](const Program& program) { return program.instructions.size(); }},
    {GL_PROGRAM_TEMPORARIES_ARB, GL_PROGRAM_NATIVE_TEMPORARIES_ARB, GL_MAX_PROGRAM_TEMPORARIES_ARB,
     GL_MAX_PROGRAM_NATIVE_TEMPORARIES_ARB, limits::max_temporaries,
     [](const Program& program) -> size_t { return program.temporary_count; }},
    {GL_PROGRAM_PARAMETERS_ARB, GL_PROGRAM_NATIVE_PARAMETERS_ARB, GL_MAX_PROGRAM_PARAMETERS_ARB,
     GL_MAX_PROGRAM_NATIVE_PARAMETERS_ARB, limits::max_parameters,
     [](const Program& program) { return program.parameters.size(); }},
    {GL_PROGRAM_ATTRIBS_ARB, GL_PROGRAM_NATIVE_ATTRIBS_ARB, GL_MAX_PROGRAM_ATTRIBS_ARB,
     GL_MAX_PROGRAM_NATIVE_ATTRIBS_ARB, limits::max_attributes,
     [](const Program& program) { return program.attributes.size(); }},
    {GL_PROGRAM_ADDRESS_REGISTERS_ARB, GL_PROGRAM_NATIVE_ADDRESS_REGISTERS_ARB, GL_MAX_PROGRAM_ADDRESS_REGISTERS_ARB,
     GL_MAX_PROGRAM_NATIVE_ADDRESS_REGISTERS_ARB, limits::max_address_registers,
     [](const Program& program) -> size_t { return program.address_register_count; }, GL_VERTEX_PROGRAM_ARB},
    {GL_PROGRAM_ALU_INSTRUCTIONS_ARB, GL_PROGRAM_NATIVE_ALU_INSTRUCTIONS_ARB, GL_MAX_PROGRAM_ALU_INSTRUCTIONS_ARB,
     GL_MAX_PROGRAM_NATIVE_ALU_INSTRUCTIONS_ARB, limits::max_instructions,
     [](const Program& program) { return program.instructions.size() - program.texture_instruction_count(); },
     GL_FRAGMENT_PROGRAM_ARB},
    {GL_PROGRAM_TEX_INSTRUCTIONS_ARB, GL_PROGRAM_NATIVE_TEX_INSTRUCTIONS_ARB, GL_MAX_PROGRAM_TEX_INSTRUCTIONS_ARB,
     GL_MAX_PROGRAM_NATIVE_TEX_INSTRUCTIONS_ARB, limits::max_instructions,
     [](const Program& program) -> size_t { return program.texture_instruction_count(); }, GL_FRAGMENT_PROGRAM_ARB},
    {GL_PROGRAM_TEX_INDIRECTIONS_ARB, GL_PROGRAM_NATIVE_TEX_INDIRECTIONS_ARB, GL_MAX_PROGRAM_TEX_INDIRECTIONS_ARB,
     GL_MAX_PROGRAM_NATIVE_TEX_INDIRECTIONS_ARB, limits::max_instructions,
     [](const Program& program) -> size_t { return program.texture_indirection_count(); }, GL_FRAGMENT_PROGRAM_ARB},
};

ir::Stage stage_of(GLenum target) { return target == GL_VERTEX_PROGRAM_ARB ? ir::Stage::vertex : ir::Stage::fragment; }

Target* checked_target(Context& context, GLenum target) {
  if (!check_enum(context, "target", target, {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB})) return nullptr;
  return &context.state<AssemblyState>().target(stage_of(target));
}

ParameterTable* checked_parameters(Context& context, ParameterSet set, GLenum target_name, GLuint first,
                                   GLsizei count) {
  Target* target = checked_target(context, target_name);
  if (!target || !check_not_negative(context, "count", count)) return nullptr;
  const uint32_t limit = set == ParameterSet::Env ? limits::max_environment_parameters : limits::max_local_parameters;
  if (uint64_t{first} + count > limit) {
    context.raise(GL_INVALID_VALUE, "parameter {} is past the last, which is {}", uint64_t{first} + count - 1,
                  limit - 1);
    return nullptr;
  }
  return set == ParameterSet::Env ? &target->environment_parameters : &target->program->local_parameters;
}

}  // namespace

void ParameterTable::set(uint32_t first, uint32_t count, InputValues values) {
  values_.resize(std::max<size_t>(values_.size(), first + count));
  for (uint32_t index = 0; index < 4 * count; ++index) values_[first + index / 4][index % 4] = values.as_float(index);
}

std::span<const StateVariable> AssemblyState::variables() const { return assembly_variables; }
std::span<const Capability> AssemblyState::capabilities() const { return assembly_capabilities; }

shader::arb::Constant AssemblyState::parameter(const shader::StateValue& value) {
  const Target& owner = target(static_cast<ir::Stage>(value.variant));
  const bool is_local = value.kind == shader::StateKind::program_local;
  return (is_local ? owner.program->local_parameters : owner.environment_parameters).get(value.index);
}

void gen_programs_arb(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, AssemblyProgram::name_space, count, names);
}

void delete_programs_arb(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<AssemblyProgram>(context, count, names, [&](AssemblyProgram& program) {
    Target& target = context.state<AssemblyState>().target(stage_of(program.target()));
    if (target.program == &program) update(context, target.program, target.default_program, stage_changed);
  });
}

GLboolean is_program_arb(Context& context, GLuint name) {
  return has_object(context, AssemblyProgram::name_space, name);
}

void bind_program_arb(Context& context, GLenum target_name, GLuint name) {
  Target* target = checked_target(context, target_name);
  if (!target) return;
  Ref<AssemblyProgram> program =
      name == 0 ? target->default_program
                : find_or_create_object<AssemblyProgram>(context, name, UnusedName::allowed_outside_core, target_name);
  if (program->target() != target_name) {
    return context.raise(GL_INVALID_OPERATION, "program {} belongs to {}", name, EnumName{program->target()});
  }
  // Even the same program may have been changed by another context.
  target->program = std::move(program);
  context.mark_dirty(stage_changed);
}

void program_string_arb(Context& context, GLenum target_name, GLenum format, GLsizei length, const void* text) {
  Target* target = checked_target(context, target_name);
  if (!target || !check_enum(context, "format", format, {GL_PROGRAM_FORMAT_ASCII_ARB}) ||
      !check_not_negative(context, "len", length)) {
    return;
  }
  const std::string_view source(static_cast<const char*>(text), text ? length : 0);
  shader::arb::ParseResult result = shader::arb::parse(stage_of(target_name), source);
  AssemblyState& state = context.state<AssemblyState>();
  state.error_position = result.error_position;
  state.error = result.error;
  if (!result.program) {
    if (reports_problems()) report_problem("an assembly program failed:" + excerpt_at(source, result.error_position));
    return context.raise(GL_INVALID_OPERATION, "{}", result.error);
  }

  auto module = make_ref<shader::arb::ProgramModule>(std::move(*result.program));
  target->program->source = source;
  target->program->module = module;
  target->program->serial = next_code_serial();
  context.mark_dirty(stage_changed);
}

void set_program_parameters(Context& context, ParameterSet set, GLenum target, GLuint first, GLsizei count,
                            InputValues values) {
  ParameterTable* table = checked_parameters(context, set, target, first, count);
  if (!table) return;
  table->set(first, count, values);
  context.mark_dirty(Dirty::uniforms);
}

void get_program_parameter_vector(Context& context, ParameterSet set, GLenum target, GLuint index, OutputValues out) {
  const ParameterTable* table = checked_parameters(context, set, target, index, 1);
  if (!table) return;
  for (const float component : table->get(index)) out.put(component);
}

void get_assembly_program_property(Context& context, GLenum target_name, GLenum name, OutputValues out) {
  const Target* target = checked_target(context, target_name);
  if (!target) return;
  const AssemblyProgram& program = *target->program;
  switch (name) {
    case GL_PROGRAM_LENGTH_ARB: return out.put(program.source.size());
    case GL_PROGRAM_FORMAT_ARB: return out.put(GL_PROGRAM_FORMAT_ASCII_ARB);
    case GL_PROGRAM_BINDING_ARB: return out.put(program.name());
    case GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB: return out.put(program.module != nullptr);
    case GL_MAX_PROGRAM_ENV_PARAMETERS_ARB: return out.put(limits::max_environment_parameters);
    case GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB: return out.put(limits::max_local_parameters);
    default: break;
  }
  for (const ProgramResource& resource : program_resources) {
    const bool applies = resource.only_target == GL_NONE || resource.only_target == target_name;
    // Programs ask both targets for every figure, and expect no error.
    if (name == resource.most || name == resource.native_most) return out.put(applies ? resource.limit : 0);
    if (name != resource.used && name != resource.native_used) continue;
    return out.put(applies && program.module ? resource.count(program.module->program) : 0);
  }
  context.raise(GL_INVALID_ENUM, "pname {} is not a property of an assembly program", EnumName{name});
}

void get_program_string_arb(Context& context, GLenum target_name, GLenum name, void* text) {
  const Target* target = checked_target(context, target_name);
  if (!target || !check_enum(context, "pname", name, {GL_PROGRAM_STRING_ARB}) || !text) return;
  std::ranges::copy(target->program->source, static_cast<char*>(text));
}

}  // namespace tessera::gl
