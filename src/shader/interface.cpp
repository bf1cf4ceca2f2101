#include "shader/interface.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace tessera::shader {
namespace {

class LocationWalk {
 public:
  LocationWalk(const Qualifiers& qualifiers, FunctionRef<void(const LocatedVector&)> visit)
      : location_(qualifiers.location), visit_(visit) {}

  void walk(const Type& type, const Qualifiers& qualifiers) {
    if (type.is_array()) {
      for (uint32_t i = 0; i < type.length(); ++i) walk(type.element(), qualifiers);
    } else if (type.is_block()) {
      walk_block(type);
    } else if (type.is_structure()) {
      for (const Member& member : type.members()) walk(member.type, qualifiers);
    } else {
      for (uint32_t i = 0; i < type.columns; ++i) place(vector_type(type.scalar, type.rows), qualifiers);
    }
  }

 private:
  // Each later block of an array repeats the first one's arrangement, after the one before it.
  void walk_block(const Type& block) {
    const uint64_t shift = lowest_ ? end_ - *lowest_ : 0;
    for (const Member& member : block.members()) {
      if (member.qualifiers.location) location_ = *member.qualifiers.location + shift;
      walk(member.type, member.qualifiers);
    }
  }

  void place(BasicType type, const Qualifiers& qualifiers) {
    const LocatedVector vector = {type, std::exchange(component_, component_ + type.rows), location_.value_or(0),
                                  &qualifiers};
    if (!location_) return;
    visit_(vector);
    lowest_ = std::min(lowest_.value_or(*location_), *location_);
    *location_ += divide_rounding_up(vector.word_count(), words_per_location);
    end_ = std::max(end_, *location_);
  }

  std::optional<uint64_t> location_;
  std::optional<uint64_t> lowest_;
  uint64_t end_ = 0;
  uint32_t component_ = 0;
  FunctionRef<void(const LocatedVector&)> visit_;
};

}  // namespace

bool has_vertex_index(Stage stage, const InterfaceVariable& variable) {
  const bool has_vertices = variable.storage == Storage::input
                                ? stage > Stage::vertex && stage < Stage::fragment
                                : variable.storage == Storage::output && stage == Stage::tess_control;
  return has_vertices && variable.type.is_array() && !variable.qualifiers.patch;
}

bool is_built_in(const InterfaceVariable& variable) {
  if (!variable.is_block()) return variable.qualifiers.built_in != BuiltIn::none;
  const std::vector<Member>& members = variable.type.without_arrays().members();
  return !members.empty() && members.front().qualifiers.built_in != BuiltIn::none;
}

const Type& per_vertex_type(const Module& module, const InterfaceVariable& variable) {
  return has_vertex_index(module.stage, variable) ? variable.type.element() : variable.type;
}

bool have_same_member_precisions(const Type& a, const Type& b) {
  if (a.is_array()) return have_same_member_precisions(a.element(), b.element());
  return !a.is_record() || std::ranges::equal(a.members(), b.members(), [](const Member& left, const Member& right) {
    return left.qualifiers.precision == right.qualifiers.precision &&
           have_same_member_precisions(left.type, right.type);
  });
}

Declaration declaration_of(const Module& module, InterfaceWord place) {
  const InterfaceVariable& variable = module.variables[place.variable];
  const Type& type = per_vertex_type(module, variable);
  Declaration declaration = {variable.qualifiers, type.basic_type_at(place.component).scalar, place.component};
  if (!variable.is_block()) return declaration;
  declaration.component %= type.without_arrays().component_count();
  for (const Member& member : type.without_arrays().members()) {
    declaration.qualifiers = member.qualifiers;
    if (declaration.component < member.type.component_count()) break;
    declaration.component -= member.type.component_count();
  }
  declaration.qualifiers.patch |= variable.qualifiers.patch;
  return declaration;
}

std::optional<uint32_t> fixed_slot(const Declaration& declaration) {
  const auto among = [&](uint32_t first, uint32_t count) { return first + std::min(declaration.component, count - 1); };
  switch (declaration.qualifiers.built_in) {
    case BuiltIn::position: return among(ir::vertex_slot::position, 4);
    case BuiltIn::point_size: return ir::vertex_slot::point_size;
    case BuiltIn::clip_distance: return among(ir::vertex_slot::clip_distance, ir::max_clip_distances);
    case BuiltIn::cull_distance: return among(ir::vertex_slot::cull_distance, ir::max_cull_distances);
    case BuiltIn::layer: return ir::vertex_slot::layer;
    case BuiltIn::viewport_index: return ir::vertex_slot::viewport_index;
    case BuiltIn::primitive_id: return ir::vertex_slot::primitive_id;
    case BuiltIn::tess_level_outer: return among(ir::patch_slot::outer_level, 4);
    case BuiltIn::tess_level_inner: return among(ir::patch_slot::inner_level, 2);
    default: return std::nullopt;
  }
}

void for_each_located_vector(const Module& module, const InterfaceVariable& variable,
                             FunctionRef<void(const LocatedVector&)> visit) {
  if (!variable.qualifiers.location && !variable.is_block()) return;
  for_each_located_vector(per_vertex_type(module, variable), variable.qualifiers, visit);
}

void for_each_located_vector(const Type& type, const Qualifiers& qualifiers,
                             FunctionRef<void(const LocatedVector&)> visit) {
  LocationWalk(qualifiers, visit).walk(type, qualifiers);
}

}  // namespace tessera::shader
