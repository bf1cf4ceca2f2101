#include "shader/glsl/qualifiers.h"

#include <algorithm>

#include "shader/glsl/features.h"

namespace tessera::shader::glsl {
namespace {

struct QualifierInfo {
  std::string_view keyword;
  QualifierKind kind;
  StorageKeyword storage = StorageKeyword::none;
  Interpolation interpolation = Interpolation::unspecified;
  Sampling sampling = Sampling::center;
};

constexpr QualifierInfo qualifiers[] = {
    {"const", QualifierKind::constant},
    {"in", QualifierKind::storage, StorageKeyword::in},
    {"out", QualifierKind::storage, StorageKeyword::out},
    {"inout", QualifierKind::storage, StorageKeyword::inout},
    {"uniform", QualifierKind::storage, StorageKeyword::uniform},
    {"attribute", QualifierKind::storage, StorageKeyword::attribute},
    {"varying", QualifierKind::storage, StorageKeyword::varying},
    {"layout", QualifierKind::layout},
    {"invariant", QualifierKind::invariant},
    {"smooth", QualifierKind::interpolation, {}, Interpolation::smooth},
    {"flat", QualifierKind::interpolation, {}, Interpolation::flat},
    {"noperspective", QualifierKind::interpolation, {}, Interpolation::noperspective},
    {"centroid", QualifierKind::sampling, {}, {}, Sampling::centroid},
    {"lowp", QualifierKind::precision},
    {"mediump", QualifierKind::precision},
    {"highp", QualifierKind::precision},
};

struct LayoutInfo {
  std::string_view name;
  LayoutKind kind;
  std::optional<uint32_t> value;  // Without one, the shader gives it, as in "location = 2".
  Availability availability;
};

constexpr Availability locations{330, Extension::arb_explicit_attrib_location};
constexpr Availability blocks = features::uniform_blocks.availability;
constexpr Availability coordinates = features::frag_coord_layout.availability;
constexpr Availability depths = features::frag_depth_layout.availability;
constexpr Availability geometry{150};

constexpr LayoutInfo primitive(std::string_view name, Primitive value) {
  return {name, LayoutKind::primitive, static_cast<uint32_t>(value), geometry};
}

constexpr LayoutInfo layouts[] = {
    {"location", LayoutKind::location, {}, locations},
    {"index", LayoutKind::index, {}, locations},
    {"binding", LayoutKind::binding, {}, features::pack420},
    {"shared", LayoutKind::packing, 0, blocks},
    {"packed", LayoutKind::packing, 1, blocks},
    {"std140", LayoutKind::packing, 2, blocks},
    {"column_major", LayoutKind::row_major, 0, blocks},
    {"row_major", LayoutKind::row_major, 1, blocks},
    {"origin_upper_left", LayoutKind::origin_upper_left, 1, coordinates},
    {"pixel_center_integer", LayoutKind::pixel_center_integer, 1, coordinates},
    {"depth_any", LayoutKind::depth, 0, depths},
    {"depth_greater", LayoutKind::depth, 1, depths},
    {"depth_less", LayoutKind::depth, 2, depths},
    {"depth_unchanged", LayoutKind::depth, 3, depths},
    primitive("points", Primitive::points),
    primitive("lines", Primitive::lines),
    primitive("lines_adjacency", Primitive::lines_adjacency),
    primitive("triangles", Primitive::triangles),
    primitive("triangles_adjacency", Primitive::triangles_adjacency),
    primitive("line_strip", Primitive::line_strip),
    primitive("triangle_strip", Primitive::triangle_strip),
    {"max_vertices", LayoutKind::max_vertices, {}, geometry},
};

const QualifierInfo* find_qualifier(const Token& token) {
  if (!token.is(TokenKind::keyword)) return nullptr;
  const auto* found = std::ranges::find(qualifiers, token.text, &QualifierInfo::keyword);
  return found == std::end(qualifiers) ? nullptr : found;
}

// Layout names are the one part of GLSL that ignores case.
const LayoutInfo& find_layout(const Token& name) {
  const auto same_letter = [](char written, char lower) { return written == lower || written - 'A' + 'a' == lower; };
  for (const LayoutInfo& info : layouts) {
    if (std::ranges::equal(name.text, info.name, same_letter)) return info;
  }
  fail(name.location, "{} is not a layout qualifier", describe(name));
}

}  // namespace

bool WrittenQualifiers::is_qualifier(const Token& token) { return find_qualifier(token) != nullptr; }

void WrittenQualifiers::add(const Token& keyword, const Language& language) {
  const QualifierInfo& info = *find_qualifier(keyword);
  if (has(info.kind)) {
    if (info.kind != QualifierKind::layout) {
      fail(keyword.location, "'{}' cannot be used together with '{}'", keyword.text, keywords_[info.kind]);
    }
    require(language, features::several_layouts, keyword.location);
  }
  // Shaders put layouts on either side of the interpolation qualifier, and the specifications disagree.
  const bool is_layout_in_time = info.kind == QualifierKind::layout && last_ < QualifierKind::sampling;
  if (last_ > info.kind && !is_layout_in_time) require(language, features::any_qualifier_order, keyword.location);
  last_ = info.kind;
  keywords_[info.kind] = info.keyword;
  if (info.kind == QualifierKind::storage) storage = info.storage;
  if (info.kind == QualifierKind::interpolation) interpolation = info.interpolation;
  if (info.kind == QualifierKind::sampling) sampling = info.sampling;
}

void WrittenQualifiers::add_layout(const Token& name, std::optional<uint32_t> value, const Language& language) {
  const LayoutInfo& info = find_layout(name);
  require(language, {info.name, info.availability}, name.location);
  if (value.has_value() == info.value.has_value()) {
    fail(name.location, "the layout qualifier '{}' {} value", info.name, value ? "takes no" : "needs a");
  }
  if (info.kind == LayoutKind::primitive && layout[info.kind] &&
      (layout[info.kind] != info.value || !language.has(features::several_layouts.availability))) {
    fail(name.location, "a layout can name only one primitive");
  }
  layout[info.kind] = value ? value : info.value;
}

void WrittenQualifiers::allow_only(std::initializer_list<QualifierKind> kinds, std::string_view subject) const {
  for (size_t i = 0; i < keywords_.size(); ++i) {
    const auto kind = static_cast<QualifierKind>(i);
    if (has(kind) && std::ranges::count(kinds, kind) == 0) forbid(kind, subject);
  }
}

void WrittenQualifiers::allow_only(std::initializer_list<LayoutKind> kinds, std::string_view subject) const {
  if (!has(QualifierKind::layout)) return;
  for (const LayoutInfo& info : layouts) {
    const bool is_written = layout[info.kind] && (!info.value || layout[info.kind] == info.value);
    if (is_written && std::ranges::count(kinds, info.kind) == 0) {
      fail(location, "{} cannot have the layout qualifier '{}'", subject, info.name);
    }
  }
}

void WrittenQualifiers::forbid(QualifierKind kind, std::string_view subject) const {
  if (has(kind)) fail(location, "{} cannot have the qualifier '{}'", subject, keywords_[kind]);
}

}  // namespace tessera::shader::glsl
