// Layouts that belong to a whole shader (GLSL 4.60, 4.4).
#include "shader/glsl/array_sizing.h"
#include "shader/glsl/check/declarations.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using enum LayoutKind;

// Takes a layout's value, if it has one, unless an earlier layout gave another.
template <class T, class Value>
void set_once(std::optional<T>& setting, const std::optional<Value>& value, const Location& location,
              std::string_view subject) {
  if (!value) return;
  if (setting && setting != static_cast<T>(*value)) fail(location, "an earlier layout gave another {}", subject);
  setting = static_cast<T>(*value);
}

template <class T>
std::optional<T> read_primitive(const WrittenQualifiers& qualifiers,
                                std::initializer_list<std::pair<Primitive, T>> choices) {
  if (!qualifiers.has(primitive)) return std::nullopt;
  for (const auto& [written, meaning] : choices) {
    if (qualifiers.layout[primitive] == static_cast<uint32_t>(written)) return meaning;
  }
  fail(qualifiers.location, "this kind of primitive cannot be used here");
}

void declare_geometry_input(StageLayout& stage, const WrittenQualifiers& qualifiers) {
  qualifiers.allow_layouts({primitive, invocations}, "a geometry shader's input");
  const std::optional<InputPrimitive> input = read_primitive<InputPrimitive>(
      qualifiers, {{Primitive::points, InputPrimitive::points},
                   {Primitive::lines, InputPrimitive::lines},
                   {Primitive::lines_adjacency, InputPrimitive::lines_adjacency},
                   {Primitive::triangles, InputPrimitive::triangles},
                   {Primitive::triangles_adjacency, InputPrimitive::triangles_adjacency}});
  set_once(stage.input_primitive, input, qualifiers.location, "input primitive");
  check_range(qualifiers, invocations, "invocations", 1, limits::max_geometry_invocations);
  set_once(stage.invocations, qualifiers.layout[invocations], qualifiers.location, "number of invocations");
}

void declare_geometry_output(StageLayout& stage, const WrittenQualifiers& qualifiers) {
  const std::optional<OutputPrimitive> output =
      read_primitive<OutputPrimitive>(qualifiers, {{Primitive::points, OutputPrimitive::points},
                                                   {Primitive::line_strip, OutputPrimitive::line_strip},
                                                   {Primitive::triangle_strip, OutputPrimitive::triangle_strip}});
  set_once(stage.output_primitive, output, qualifiers.location, "output primitive");
  check_range(qualifiers, max_vertices, "max_vertices", 0, limits::max_geometry_output_vertices);
  set_once(stage.max_vertices, qualifiers.layout[max_vertices], qualifiers.location, "max_vertices");
}

void declare_tessellation(StageLayout& stage, const WrittenQualifiers& qualifiers) {
  qualifiers.allow_layouts({primitive, spacing, clockwise, point_mode}, "a tessellation evaluation shader's input");
  const std::optional<ir::TessellationDomain> domain =
      read_primitive<ir::TessellationDomain>(qualifiers, {{Primitive::triangles, ir::TessellationDomain::triangles},
                                                          {Primitive::quads, ir::TessellationDomain::quads},
                                                          {Primitive::isolines, ir::TessellationDomain::isolines}});
  set_once(stage.domain, domain, qualifiers.location, "primitive mode");
  set_once(stage.spacing, qualifiers.layout[spacing], qualifiers.location, "spacing");
  set_once(stage.clockwise, qualifiers.layout[clockwise], qualifiers.location, "vertex order");
  stage.point_mode |= qualifiers.has(point_mode);
}

}  // namespace

void check_range(const WrittenQualifiers& qualifiers, LayoutKind kind, std::string_view name, uint32_t lowest,
                 uint32_t highest) {
  const uint32_t value = qualifiers.layout[kind].value_or(lowest);
  if (value < lowest || value > highest) {
    fail(qualifiers.location, "{} is {}, outside the limits of {} to {}", name, value, lowest, highest);
  }
}

void Declarations::declare_defaults(const WrittenQualifiers& qualifiers) {
  const Location& location = qualifiers.location;
  if (!scopes_.is_global() || !qualifiers.has(QualifierKind::layout))
    fail(location, "these qualifiers declare nothing");
  qualifiers.allow_only({QualifierKind::layout, QualifierKind::storage}, "a default layout");
  if (qualifiers.storage == StorageKeyword::uniform || qualifiers.storage == StorageKeyword::buffer) {
    BlockDefaults& defaults = qualifiers.storage == StorageKeyword::uniform ? uniform_defaults_ : buffer_defaults_;
    qualifiers.allow_layouts({packing, row_major}, "the default for blocks");
    if (qualifiers.has(packing)) defaults.packing = static_cast<BlockPacking>(*qualifiers.layout[packing]);
    if (qualifiers.has(row_major)) defaults.row_major = qualifiers.layout[row_major] != 0U;
    if (uniform_defaults_.packing == BlockPacking::std430) fail(location, "only buffer blocks can be std430");
    return;
  }
  const bool knew_vertex_count = unit_.layout.input_primitive || unit_.layout.patch_vertices;
  if (qualifiers.storage == StorageKeyword::in) {
    declare_input_defaults(qualifiers);
  } else if (qualifiers.storage == StorageKeyword::out) {
    declare_output_defaults(qualifiers);
  } else {
    fail(location, "this layout needs a variable to qualify");
  }
  if (!knew_vertex_count && (unit_.layout.input_primitive || unit_.layout.patch_vertices)) {
    for (Variable* variable : unit_.globals) size_by_vertices(*variable);
  }
}

void Declarations::declare_input_defaults(const WrittenQualifiers& qualifiers) {
  StageLayout& stage = unit_.layout;
  switch (unit_.stage) {
    case Stage::tess_evaluation: return declare_tessellation(stage, qualifiers);
    case Stage::geometry: return declare_geometry_input(stage, qualifiers);
    case Stage::compute: return declare_local_size(qualifiers);
    case Stage::fragment:
      qualifiers.allow_layouts({early_fragment_tests, post_depth_coverage}, "a fragment shader's default input");
      stage.post_depth_coverage |= qualifiers.has(post_depth_coverage);
      stage.early_fragment_tests = true;  // Coverage after the tests implies it.
      return;
    default: fail(qualifiers.location, "this layout needs a variable to qualify");
  }
}

void Declarations::declare_output_defaults(const WrittenQualifiers& qualifiers) {
  StageLayout& stage = unit_.layout;
  LayoutKinds allowed = {};
  if (unit_.stage < Stage::fragment) allowed.add({xfb_buffer, xfb_stride});
  if (unit_.stage == Stage::tess_control) allowed.add({vertices});
  if (unit_.stage == Stage::geometry) allowed.add({primitive, max_vertices, stream});
  if (unit_.stage == Stage::fragment) allowed.add({blend_support});
  qualifiers.allow_layouts(allowed, fmt::format("a {} shader's default output", stage_name(unit_.stage)));
  declare_geometry_output(stage, qualifiers);
  check_range(qualifiers, vertices, "vertices", 1, limits::max_patch_vertices);
  set_once(stage.patch_vertices, qualifiers.layout[vertices], qualifiers.location, "number of vertices");
  stage.advanced_blends |= qualifiers.layout[blend_support].value_or(0);
  default_stream_ = qualifiers.layout[stream].value_or(default_stream_);
  default_xfb_buffer_ = qualifiers.layout[xfb_buffer].value_or(default_xfb_buffer_);
  declare_stride(default_xfb_buffer_, qualifiers);
}

void Declarations::declare_local_size(const WrittenQualifiers& qualifiers) {
  const Location& location = qualifiers.location;
  StageLayout& stage = unit_.layout;
  qualifiers.allow_layouts({local_size_x, local_size_y, local_size_z, local_size_variable}, "a compute shader's input");
  constexpr std::array axes = {local_size_x, local_size_y, local_size_z};
  std::optional<std::array<uint32_t, 3>> size;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!qualifiers.has(axes[i])) continue;
    check_range(qualifiers, axes[i], "the local size", 1, limits::max_work_group_size[i]);
    if (!size) size = {1, 1, 1};
    (*size)[i] = *qualifiers.layout[axes[i]];
  }
  if (size && (*size)[0] * (*size)[1] * (*size)[2] > limits::max_work_group_invocations) {
    fail(location, "this work group is larger than the limit of {} invocations", limits::max_work_group_invocations);
  }
  set_once(stage.local_size, size, location, "local size");
  stage.variable_local_size |= qualifiers.has(local_size_variable);
  if (stage.local_size && stage.variable_local_size) fail(location, "a local size cannot be both fixed and variable");
}

// Checks what an output's layout says of transform feedback as a whole.
void Declarations::declare_stride(uint32_t buffer, const WrittenQualifiers& qualifiers) {
  check_range(qualifiers, stream, "the stream", 0, limits::max_vertex_streams - 1);
  check_range(qualifiers, xfb_buffer, "xfb_buffer", 0, limits::max_feedback_buffers - 1);
  check_range(qualifiers, xfb_stride, "xfb_stride", 0, 4 * limits::max_feedback_interleaved_components);
  if (qualifiers.layout[xfb_stride].value_or(0) % 4 != 0)
    fail(qualifiers.location, "xfb_stride must be a multiple of 4");
  set_once(unit_.layout.xfb_strides[buffer], qualifiers.layout[xfb_stride], qualifiers.location, "xfb_stride");
  unit_.layout.has_xfb_qualifiers |=
      qualifiers.has(xfb_buffer) || qualifiers.has(xfb_offset) || qualifiers.has(xfb_stride);
}

void Declarations::size_by_vertices(Variable& variable) {
  if (!variable.has_vertex_index(unit_.stage)) return;
  if (!variable.type.is_array()) {
    fail(variable.location, "'{}' must be an array, with an element for each vertex", variable.linked_name());
  }
  if (size_for_stage(variable, unit_.stage, unit_.layout) || variable.type.is_unsized_array()) return;
  std::optional<uint32_t>& count = variable.mode == Mode::input ? input_vertex_count_ : output_vertex_count_;
  if (count.value_or(variable.type.length()) != variable.type.length()) {
    fail(variable.location, "'{}' must have {} elements, like the earlier arrays of vertices", variable.name, *count);
  }
  count = variable.type.length();
}

}  // namespace tessera::shader::glsl
