// Inputs and outputs (GLSL 4.60, 4.3.4, 4.3.6, 4.4.1 and 4.4.2).
#include "shader/glsl/check/declarations.h"
#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

bool is_vertex_input(Mode mode, Stage stage) { return mode == Mode::input && stage == Stage::vertex; }
bool is_fragment_output(Mode mode, Stage stage) { return mode == Mode::output && stage == Stage::fragment; }

std::string describe_interface(Mode mode, Stage stage) {
  return fmt::format("a {} shader's {}", stage_name(stage), mode == Mode::input ? "input" : "output");
}

// GLSL ES allows a structure or an array, but neither inside one, apart from arrays in blocks.
bool nests_aggregates(const Type& type) {
  if (type.is_array()) return !type.element().is_basic();
  return type.is_structure() && !std::ranges::all_of(type.members(), &Type::is_basic, &Member::type);
}

void check_component(const Type& type, const WrittenQualifiers& written, bool has_location) {
  const std::optional<uint32_t>& first = written.layout[LayoutKind::component];
  if (!first) return;
  const Type& element = type.without_arrays();
  if (!has_location) fail(written.location, "a component needs a location too");
  if (!element.is_scalar() && !element.is_vector())
    fail(written.location, "{} cannot have a component", type_name(type));
  const uint32_t width = words_per_component(element);
  if (*first % width != 0 || *first + element.rows * width > 4) {
    fail(written.location, "{} does not fit in a location from component {}", type_name(element), *first);
  }
}

}  // namespace

LayoutKinds capture_layouts(Stage stage) {
  LayoutKinds kinds = {};
  if (stage < Stage::fragment) kinds.add({LayoutKind::xfb_buffer, LayoutKind::xfb_offset, LayoutKind::xfb_stride});
  if (stage == Stage::geometry) kinds.add({LayoutKind::stream});
  return kinds;
}

bool Declarations::can_be_invariant(Mode mode) const {
  if (is_fragment_output(mode, unit_.stage)) return unit_.has(features::invariant_fragment_outputs);
  if (mode == Mode::input) return unit_.stage != Stage::vertex && unit_.has(features::invariant_inputs);
  return mode == Mode::output;
}

Mode Declarations::global_mode(const WrittenQualifiers& qualifiers) const {
  const Location& location = qualifiers.location;
  const Stage stage = unit_.stage;
  if (qualifiers.storage == StorageKeyword::attribute || qualifiers.storage == StorageKeyword::varying) {
    unit_.require(features::attribute_and_varying, location);
  }
  switch (qualifiers.storage) {
    case StorageKeyword::none: return Mode::global;
    case StorageKeyword::uniform: return Mode::uniform;
    case StorageKeyword::buffer: return Mode::buffer;
    case StorageKeyword::shared:
      if (stage != Stage::compute) fail(location, "only a compute shader has shared variables");
      return Mode::shared;
    case StorageKeyword::attribute:
      if (stage != Stage::vertex) fail(location, "only a vertex shader has attributes");
      if (!unit_.language.is_es) qualifiers.forbid(layout, "an 'attribute', unlike an 'in',");
      return Mode::input;
    case StorageKeyword::varying:
      if (stage != Stage::vertex && stage != Stage::fragment &&
          !(stage == Stage::geometry && unit_.language.has(compatibility_only))) {
        fail(location, "a {} shader must say 'in' or 'out', not 'varying'", stage_name(stage));
      }
      if (!unit_.has(features::qualified_varyings)) qualifiers.forbid(interpolation, "a 'varying'");
      return stage == Stage::fragment ? Mode::input : Mode::output;
    case StorageKeyword::inout:
      if (stage != Stage::fragment || !unit_.has(features::fetched_outputs))
        fail(location, "only a parameter can be 'inout'");
      break;
    case StorageKeyword::in:
    case StorageKeyword::out: break;
  }
  if (!qualifiers.is_varying_out()) unit_.require(features::in_and_out, location);
  if (qualifiers.is_varying_out() && stage != Stage::fragment)
    fail(location, "only a fragment shader has 'varying out'");
  if (stage == Stage::compute) fail(location, "a compute shader cannot declare inputs or outputs");
  return qualifiers.storage == StorageKeyword::in ? Mode::input : Mode::output;
}

void Declarations::check_fetch(const WrittenQualifiers& qualifiers) const {
  if (!qualifiers.has(LayoutKind::noncoherent) && !unit_.language.has(Extension::ext_shader_framebuffer_fetch)) {
    fail(qualifiers.location, "reading the framebuffer needs layout(noncoherent) or GL_EXT_shader_framebuffer_fetch");
  }
}

void Declarations::qualify_input_or_output(Variable& variable, const WrittenQualifiers& qualifiers) {
  const Mode mode = variable.mode;
  LayoutKinds allowed = mode == Mode::output ? capture_layouts(unit_.stage) : LayoutKinds{};
  variable.is_fetched = qualifiers.storage == StorageKeyword::inout;
  if (variable.is_fetched) {
    check_fetch(qualifiers);
    variable.is_written = true;  // If the shader leaves it alone, it goes back as it came.
    allowed.add({LayoutKind::noncoherent});
  }
  if (variable.name == "gl_FragCoord") {
    allowed.add({LayoutKind::origin_upper_left, LayoutKind::pixel_center_integer});
  } else if (variable.name == "gl_FragDepth") {
    allowed.add({LayoutKind::depth});
  } else if (!variable.is_built_in()) {
    allowed.add({LayoutKind::location, LayoutKind::component});
    if (is_fragment_output(mode, unit_.stage)) allowed.add({LayoutKind::index});
  }
  qualifiers.allow_layouts(allowed, describe_interface(mode, unit_.stage));
  variable.layout = {qualifiers.has(LayoutKind::origin_upper_left), qualifiers.has(LayoutKind::pixel_center_integer),
                     qualifiers.layout[LayoutKind::depth]};
  variable.qualifiers.patch = qualifiers.has(patch);
  const bool has_vertices = variable.has_vertex_index(unit_.stage) && variable.type.is_array();
  const Type& type = has_vertices ? variable.type.element() : variable.type;
  check_interface_type(mode, type, qualifiers);
  variable.qualifiers = qualify_interface(mode, type, qualifiers, nullptr);
}

Qualifiers Declarations::qualify_interface(Mode mode, const Type& type, const WrittenQualifiers& written,
                                           const Variable* block) {
  const Stage stage = unit_.stage;
  const std::string subject = describe_interface(mode, stage);
  written.allow_only({layout, precise, invariant, interpolation, sampling, patch, storage, precision}, subject);
  if (!can_be_invariant(mode)) written.forbid(invariant, subject);
  if (stage != (mode == Mode::input ? Stage::tess_evaluation : Stage::tess_control)) written.forbid(patch, subject);
  if (written.has(patch)) written.forbid(sampling, "a 'patch' variable");
  const bool is_at_an_end = is_vertex_input(mode, stage) || is_fragment_output(mode, stage);
  if (is_at_an_end) {
    written.forbid(interpolation, subject);
    written.forbid(sampling, subject);
  }
  if (written.has(LayoutKind::location)) {
    unit_.require(block          ? features::member_locations
                  : is_at_an_end ? features::attribute_locations
                                 : features::varying_locations,
                  written.location);
  }
  Qualifiers qualifiers{.interpolation = written.interpolation,
                        .sampling = written.sampling,
                        .invariant = written.has(invariant),
                        .location = written.layout[LayoutKind::location],
                        .index = written.layout[LayoutKind::index],
                        .component = written.layout[LayoutKind::component],
                        .patch = written.has(patch) || (block && block->qualifiers.patch)};
  if (qualifiers.index && !qualifiers.location) fail(written.location, "an output with an index needs a location too");
  check_range(written, LayoutKind::index, "an output's index", 0, 1);
  check_component(type, written, qualifiers.location || (block && block->qualifiers.location));
  if (mode == Mode::output) qualify_capture(qualifiers, type, written, block);
  return qualifiers;
}

void Declarations::qualify_capture(Qualifiers& qualifiers, const Type& type, const WrittenQualifiers& written,
                                   const Variable* block) {
  qualifiers.stream = written.layout[LayoutKind::stream].value_or(block ? block->qualifiers.stream : default_stream_);
  qualifiers.xfb_buffer =
      written.layout[LayoutKind::xfb_buffer].value_or(block ? block->qualifiers.xfb_buffer : default_xfb_buffer_);
  if (block &&
      (qualifiers.stream != block->qualifiers.stream || qualifiers.xfb_buffer != block->qualifiers.xfb_buffer)) {
    fail(written.location, "a member must have the stream and the xfb_buffer of its block");
  }
  declare_stride(qualifiers.xfb_buffer, written);
  qualifiers.xfb_offset = written.layout[LayoutKind::xfb_offset];
  if (!qualifiers.xfb_offset) return;
  check_sized(type, written.location, "an output with an xfb_offset");
  const uint32_t alignment = capture_alignment(type);
  if (*qualifiers.xfb_offset % alignment != 0)
    fail(written.location, "this xfb_offset must be a multiple of {}", alignment);
}

void Declarations::check_interface_type(Mode mode, const Type& type, const WrittenQualifiers& qualifiers) const {
  const Location& location = qualifiers.location;
  const Stage stage = unit_.stage;
  const Type& innermost = type.without_arrays();
  bool is_valid = !contains_opaque(type) && !has_part<&Type::is_boolean>(type);
  if (is_vertex_input(mode, stage)) {
    is_valid &= !innermost.is_structure();
    if (type.is_array()) unit_.require(features::vertex_input_arrays, location);
    if (innermost.is_wide() && innermost.is_floating()) unit_.require(features::double_attributes, location);
  } else if (is_fragment_output(mode, stage)) {
    is_valid &= !innermost.is_structure() && !innermost.is_matrix() && !innermost.is_wide();
  } else if (innermost.is_structure()) {
    unit_.require(features::structure_varyings, location);
  }
  if (!is_valid) fail(location, "{} cannot have the type {}", describe_interface(mode, stage), type_name(type));
  if (nests_aggregates(type) && (stage == Stage::vertex || stage == Stage::fragment || qualifiers.has(patch))) {
    unit_.require(features::nested_varyings, location);
  }
  const bool has_integers = has_part<&Type::is_integer>(type);
  if (has_integers) unit_.require(features::integer_interface, location);
  if (qualifiers.interpolation == Interpolation::flat || !(has_integers || has_part<&Type::is_wide>(type))) return;
  if (mode == Mode::input && stage == Stage::fragment) {
    fail(location, "a fragment shader's {} input must be 'flat'", has_integers ? "integer" : "double");
  }
  if (mode == Mode::output && stage == Stage::vertex) unit_.require(features::smooth_integer_outputs, location);
}

}  // namespace tessera::shader::glsl
