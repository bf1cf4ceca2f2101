#include "shader/glsl/qualifiers.h"

#include <algorithm>

#include "ir/shader.h"
#include "shader/glsl/features.h"

namespace tessera::shader::glsl {
namespace {

using enum Extension;

struct QualifierInfo {
  template <class Value = uint8_t>
  constexpr QualifierInfo(std::string_view word, QualifierKind of_kind, Value meaning = {})
      : keyword(word), kind(of_kind), value(static_cast<uint8_t>(meaning)) {}

  std::string_view keyword;
  QualifierKind kind;
  uint8_t value;
};

constexpr QualifierInfo qualifiers[] = {
    {"const", QualifierKind::constant},
    {"in", QualifierKind::storage, StorageKeyword::in},
    {"out", QualifierKind::storage, StorageKeyword::out},
    {"inout", QualifierKind::storage, StorageKeyword::inout},
    {"uniform", QualifierKind::storage, StorageKeyword::uniform},
    {"attribute", QualifierKind::storage, StorageKeyword::attribute},
    {"varying", QualifierKind::storage, StorageKeyword::varying},
    {"buffer", QualifierKind::storage, StorageKeyword::buffer},
    {"shared", QualifierKind::storage, StorageKeyword::shared},
    {"layout", QualifierKind::layout},
    {"precise", QualifierKind::precise},
    {"invariant", QualifierKind::invariant},
    {"smooth", QualifierKind::interpolation, Interpolation::smooth},
    {"flat", QualifierKind::interpolation, Interpolation::flat},
    {"noperspective", QualifierKind::interpolation, Interpolation::noperspective},
    {"centroid", QualifierKind::sampling, Sampling::centroid},
    {"sample", QualifierKind::sampling, Sampling::sample},
    {"patch", QualifierKind::patch},
    {"subroutine", QualifierKind::subroutine},
    {"lowp", QualifierKind::precision, Precision::low},
    {"mediump", QualifierKind::precision, Precision::medium},
    {"highp", QualifierKind::precision, Precision::high},
    {"readonly", QualifierKind::memory, memory_qualifier::readonly},
    {"writeonly", QualifierKind::memory, memory_qualifier::writeonly},
    {"coherent", QualifierKind::memory, memory_qualifier::coherent},
    {"volatile", QualifierKind::memory, memory_qualifier::is_volatile},
    {"restrict", QualifierKind::memory, memory_qualifier::is_restrict},
};

struct LayoutInfo {
  // One whose value the shader gives, as in "location = 2".
  constexpr LayoutInfo(std::string_view word, LayoutKind of_kind, Availability where)
      : name(word), kind(of_kind), availability(where) {}
  template <class Value>
  constexpr LayoutInfo(std::string_view word, LayoutKind of_kind, Value meaning, Availability where)
      : name(word), kind(of_kind), value(static_cast<uint32_t>(meaning)), availability(where) {}

  std::string_view name;
  LayoutKind kind;
  std::optional<uint32_t> value;
  Availability availability;
};

// What a location may qualify is the declaration's to check.
constexpr Availability anywhere;
constexpr Availability indices =
    since(330, never, arb_explicit_attrib_location | arb_explicit_uniform_location | ext_blend_func_extended);
constexpr Availability bindings =
    since(420, 310, arb_shading_language_420pack | arb_shader_atomic_counters | arb_shader_storage_buffer_object);
constexpr Availability offsets = since(420, 310, arb_shader_atomic_counters | arb_enhanced_layouts);
constexpr Availability blocks = since(140, 300, arb_uniform_buffer_object | arb_shader_storage_buffer_object);
constexpr Availability enhanced = features::enhanced_layouts;
constexpr Availability geometry = features::geometry;
constexpr Availability tessellation = features::tessellation;
constexpr Availability coordinates = features::frag_coord_layout.availability;
constexpr Availability depths = features::frag_depth_layout.availability;
constexpr Availability blends = since(never, 320, khr_blend_equation_advanced);
constexpr Availability formats = features::images;
constexpr Availability more_formats = since(420, never, arb_shader_image_load_store | nv_image_formats);

constexpr LayoutInfo layouts[] = {
    {"location", LayoutKind::location, anywhere},
    {"component", LayoutKind::component, enhanced},
    {"index", LayoutKind::index, indices},
    {"binding", LayoutKind::binding, bindings},
    {"offset", LayoutKind::offset, offsets},
    {"align", LayoutKind::align, enhanced},
    {"shared", LayoutKind::packing, BlockPacking::shared, blocks},
    {"packed", LayoutKind::packing, BlockPacking::packed, blocks},
    {"std140", LayoutKind::packing, BlockPacking::std140, blocks},
    {"std430", LayoutKind::packing, BlockPacking::std430, features::storage_buffers},
    {"column_major", LayoutKind::row_major, false, blocks},
    {"row_major", LayoutKind::row_major, true, blocks},

    {"stream", LayoutKind::stream, features::streams},
    {"xfb_buffer", LayoutKind::xfb_buffer, enhanced},
    {"xfb_offset", LayoutKind::xfb_offset, enhanced},
    {"xfb_stride", LayoutKind::xfb_stride, enhanced},

    {"points", LayoutKind::primitive, Primitive::points, geometry},
    {"lines", LayoutKind::primitive, Primitive::lines, geometry},
    {"lines_adjacency", LayoutKind::primitive, Primitive::lines_adjacency, geometry},
    {"triangles_adjacency", LayoutKind::primitive, Primitive::triangles_adjacency, geometry},
    {"line_strip", LayoutKind::primitive, Primitive::line_strip, geometry},
    {"triangle_strip", LayoutKind::primitive, Primitive::triangle_strip, geometry},
    {"triangles", LayoutKind::primitive, Primitive::triangles,
     since(150, 320, oes_geometry_shader | oes_tessellation_shader)},
    {"quads", LayoutKind::primitive, Primitive::quads, tessellation},
    {"isolines", LayoutKind::primitive, Primitive::isolines, tessellation},
    {"max_vertices", LayoutKind::max_vertices, geometry},
    {"invocations", LayoutKind::invocations, since(400, 320, arb_gpu_shader5 | oes_geometry_shader)},
    {"vertices", LayoutKind::vertices, tessellation},
    {"equal_spacing", LayoutKind::spacing, ir::TessellationSpacing::equal, tessellation},
    {"fractional_even_spacing", LayoutKind::spacing, ir::TessellationSpacing::fractional_even, tessellation},
    {"fractional_odd_spacing", LayoutKind::spacing, ir::TessellationSpacing::fractional_odd, tessellation},
    {"cw", LayoutKind::clockwise, true, tessellation},
    {"ccw", LayoutKind::clockwise, false, tessellation},
    {"point_mode", LayoutKind::point_mode, true, tessellation},

    {"origin_upper_left", LayoutKind::origin_upper_left, true, coordinates},
    {"pixel_center_integer", LayoutKind::pixel_center_integer, true, coordinates},
    {"depth_any", LayoutKind::depth, 0, depths},
    {"depth_greater", LayoutKind::depth, 1, depths},
    {"depth_less", LayoutKind::depth, 2, depths},
    {"depth_unchanged", LayoutKind::depth, 3, depths},
    {"early_fragment_tests", LayoutKind::early_fragment_tests, true, features::images},
    {"post_depth_coverage", LayoutKind::post_depth_coverage, true, {never, arb_post_depth_coverage}},
    {"noncoherent", LayoutKind::noncoherent, true, {never, ext_shader_framebuffer_fetch_non_coherent}},
    {"blend_support_multiply", LayoutKind::blend_support, 1 << 0, blends},
    {"blend_support_screen", LayoutKind::blend_support, 1 << 1, blends},
    {"blend_support_overlay", LayoutKind::blend_support, 1 << 2, blends},
    {"blend_support_darken", LayoutKind::blend_support, 1 << 3, blends},
    {"blend_support_lighten", LayoutKind::blend_support, 1 << 4, blends},
    {"blend_support_colordodge", LayoutKind::blend_support, 1 << 5, blends},
    {"blend_support_colorburn", LayoutKind::blend_support, 1 << 6, blends},
    {"blend_support_hardlight", LayoutKind::blend_support, 1 << 7, blends},
    {"blend_support_softlight", LayoutKind::blend_support, 1 << 8, blends},
    {"blend_support_difference", LayoutKind::blend_support, 1 << 9, blends},
    {"blend_support_exclusion", LayoutKind::blend_support, 1 << 10, blends},
    {"blend_support_hsl_hue", LayoutKind::blend_support, 1 << 11, blends},
    {"blend_support_hsl_saturation", LayoutKind::blend_support, 1 << 12, blends},
    {"blend_support_hsl_color", LayoutKind::blend_support, 1 << 13, blends},
    {"blend_support_hsl_luminosity", LayoutKind::blend_support, 1 << 14, blends},
    {"blend_support_all_equations", LayoutKind::blend_support, (1 << 15) - 1, blends},

    {"local_size_x", LayoutKind::local_size_x, features::compute},
    {"local_size_y", LayoutKind::local_size_y, features::compute},
    {"local_size_z", LayoutKind::local_size_z, features::compute},
    {"local_size_variable", LayoutKind::local_size_variable, true, {never, arb_compute_variable_group_size}},

    {"rgba32f", LayoutKind::format, ImageFormat::rgba32f, formats},
    {"rgba16f", LayoutKind::format, ImageFormat::rgba16f, formats},
    {"r32f", LayoutKind::format, ImageFormat::r32f, formats},
    {"rgba8", LayoutKind::format, ImageFormat::rgba8, formats},
    {"rgba8_snorm", LayoutKind::format, ImageFormat::rgba8_snorm, formats},
    {"rg32f", LayoutKind::format, ImageFormat::rg32f, more_formats},
    {"rg16f", LayoutKind::format, ImageFormat::rg16f, more_formats},
    {"r11f_g11f_b10f", LayoutKind::format, ImageFormat::r11f_g11f_b10f, more_formats},
    {"r16f", LayoutKind::format, ImageFormat::r16f, more_formats},
    {"rgba16", LayoutKind::format, ImageFormat::rgba16, more_formats},
    {"rgb10_a2", LayoutKind::format, ImageFormat::rgb10_a2, more_formats},
    {"rg16", LayoutKind::format, ImageFormat::rg16, more_formats},
    {"rg8", LayoutKind::format, ImageFormat::rg8, more_formats},
    {"r16", LayoutKind::format, ImageFormat::r16, more_formats},
    {"r8", LayoutKind::format, ImageFormat::r8, more_formats},
    {"rgba16_snorm", LayoutKind::format, ImageFormat::rgba16_snorm, more_formats},
    {"rg16_snorm", LayoutKind::format, ImageFormat::rg16_snorm, more_formats},
    {"rg8_snorm", LayoutKind::format, ImageFormat::rg8_snorm, more_formats},
    {"r16_snorm", LayoutKind::format, ImageFormat::r16_snorm, more_formats},
    {"r8_snorm", LayoutKind::format, ImageFormat::r8_snorm, more_formats},
    {"rgba32i", LayoutKind::format, ImageFormat::rgba32i, formats},
    {"rgba16i", LayoutKind::format, ImageFormat::rgba16i, formats},
    {"rgba8i", LayoutKind::format, ImageFormat::rgba8i, formats},
    {"r32i", LayoutKind::format, ImageFormat::r32i, formats},
    {"rg32i", LayoutKind::format, ImageFormat::rg32i, more_formats},
    {"rg16i", LayoutKind::format, ImageFormat::rg16i, more_formats},
    {"rg8i", LayoutKind::format, ImageFormat::rg8i, more_formats},
    {"r16i", LayoutKind::format, ImageFormat::r16i, more_formats},
    {"r8i", LayoutKind::format, ImageFormat::r8i, more_formats},
    {"rgba32ui", LayoutKind::format, ImageFormat::rgba32ui, formats},
    {"rgba16ui", LayoutKind::format, ImageFormat::rgba16ui, formats},
    {"rgba8ui", LayoutKind::format, ImageFormat::rgba8ui, formats},
    {"r32ui", LayoutKind::format, ImageFormat::r32ui, formats},
    {"rgb10_a2ui", LayoutKind::format, ImageFormat::rgb10_a2ui, more_formats},
    {"rg32ui", LayoutKind::format, ImageFormat::rg32ui, more_formats},
    {"rg16ui", LayoutKind::format, ImageFormat::rg16ui, more_formats},
    {"rg8ui", LayoutKind::format, ImageFormat::rg8ui, more_formats},
    {"r16ui", LayoutKind::format, ImageFormat::r16ui, more_formats},
    {"r8ui", LayoutKind::format, ImageFormat::r8ui, more_formats},
};

const QualifierInfo* find_qualifier(const Token& token) {
  if (!token.is(TokenKind::keyword)) return nullptr;
  const auto* found = std::ranges::find(qualifiers, token.text, &QualifierInfo::keyword);
  return found == std::end(qualifiers) ? nullptr : found;
}

// Layout names are the one part of desktop GLSL that ignores case.
const LayoutInfo& find_layout(const Token& name, const Language& language) {
  const auto same_letter = [&](char written, char lower) {
    return written == lower || (!language.is_es && written >= 'A' && written - 'A' + 'a' == lower);
  };
  for (const LayoutInfo& info : layouts) {
    if (std::ranges::equal(name.text, info.name, same_letter)) return info;
  }
  fail(name.location, "{} is not a layout qualifier", describe(name));
}

// These describe a whole stage, so a second one contradicts the first, and does not override it.
constexpr LayoutKinds exclusive_layouts = {LayoutKind::primitive, LayoutKind::spacing, LayoutKind::clockwise};

}  // namespace

bool WrittenQualifiers::is_qualifier(const Token& token) { return find_qualifier(token) != nullptr; }

void WrittenQualifiers::add(const Token& keyword, const Language& language) {
  const QualifierInfo& info = *find_qualifier(keyword);
  const bool is_varying_out = storage == StorageKeyword::varying && keyword.text == "out" &&
                              language.has(features::qualified_varyings.availability);
  if (is_varying_out) keywords_[info.kind] = 0;
  if (has(info.kind) && info.kind != QualifierKind::memory) {
    if (info.kind != QualifierKind::layout) {
      fail(keyword.location, "'{}' cannot be used together with '{}'", keyword.text,
           qualifiers[keywords_[info.kind] - 1].keyword);
    }
    require(language, features::several_layouts, keyword.location);
  }
  check_order(keyword, info.kind, language);
  keywords_[info.kind] = static_cast<uint8_t>(&info - qualifiers + 1);
  is_varying_out_ |= is_varying_out;
  if (info.kind == QualifierKind::storage) storage = static_cast<StorageKeyword>(info.value);
  if (info.kind == QualifierKind::interpolation) interpolation = static_cast<Interpolation>(info.value);
  if (info.kind == QualifierKind::sampling) sampling = static_cast<Sampling>(info.value);
  if (info.kind == QualifierKind::precision) precision = static_cast<Precision>(info.value);
  if (info.kind == QualifierKind::memory) memory |= info.value;
}

void WrittenQualifiers::check_order(const Token& keyword, QualifierKind kind, const Language& language) {
  if (kind == QualifierKind::memory) return;  // They have no place in the old order.
  // Shaders put layouts on either side of the interpolation qualifier, and the specifications disagree.
  const bool is_layout_in_time = kind == QualifierKind::layout &&
                                 (last_ < QualifierKind::sampling || last_ == QualifierKind::subroutine) &&
                                 !language.is_es;
  const bool is_free = is_layout_in_time || (kind == QualifierKind::interpolation && language.has(ext_gpu_shader4));
  if (last_ > kind && !is_free) require(language, features::any_qualifier_order, keyword.location);
  last_ = kind;
}

void WrittenQualifiers::add_layout(const Token& name, std::optional<uint32_t> value, const Language& language) {
  const LayoutInfo& info = find_layout(name, language);
  require(language, {info.name, info.availability}, name.location);
  if (value.has_value() == info.value.has_value()) {
    fail(name.location, "the layout qualifier '{}' {} value", info.name, value ? "takes no" : "needs a");
  }
  std::optional<uint32_t>& setting = layout[info.kind];
  const bool may_repeat =
      info.kind != LayoutKind::primitive || language.has(features::repeated_primitives.availability);
  if (setting && exclusive_layouts.contains(info.kind) && (setting != info.value || !may_repeat)) {
    fail(name.location, "'{}' conflicts with an earlier qualifier in this layout", info.name);
  }
  if (setting && (info.kind == LayoutKind::location || info.kind == LayoutKind::stream))
    require(language, features::repeated_layouts, name.location);
  if (info.kind == LayoutKind::blend_support) value = setting.value_or(0) | *info.value;
  setting = value ? value : info.value;
}

void WrittenQualifiers::allow_only(std::initializer_list<QualifierKind> kinds, std::string_view subject) const {
  for (size_t i = 0; i < keywords_.size(); ++i) {
    const auto kind = static_cast<QualifierKind>(i);
    if (has(kind) && std::ranges::count(kinds, kind) == 0) forbid(kind, subject);
  }
}

void WrittenQualifiers::allow_layouts(LayoutKinds kinds, std::string_view subject) const {
  if (!has(QualifierKind::layout)) return;
  for (const LayoutInfo& info : layouts) {
    if (!has(info.kind) || kinds.contains(info.kind)) continue;
    const uint32_t written = *layout[info.kind];
    if (!info.value || written == info.value ||
        (info.kind == LayoutKind::blend_support && (written & *info.value) != 0)) {
      fail(location, "{} cannot have the layout qualifier '{}'", subject, info.name);
    }
  }
}

void WrittenQualifiers::forbid(QualifierKind kind, std::string_view subject) const {
  if (has(kind)) fail(location, "{} cannot have the qualifier '{}'", subject, qualifiers[keywords_[kind] - 1].keyword);
}

Scalar format_scalar(ImageFormat format) {
  if (format >= ImageFormat::rgba32ui) return Scalar::uint32;
  return format >= ImageFormat::rgba32i ? Scalar::int32 : Scalar::float32;
}

}  // namespace tessera::shader::glsl
