// Interface blocks (GLSL 4.60, 4.3.9 and 4.4.5).
#include <algorithm>
#include <bit>
#include <unordered_set>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/check/declarations.h"
#include "shader/interface.h"
#include "shader/limits.h"
#include "shader/memory_layout.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

bool is_in_buffer(Mode mode) { return mode == Mode::uniform || mode == Mode::buffer; }

bool has_standard_packing(const Variable& block) {
  return block.qualifiers.packing == BlockPacking::std140 || block.qualifiers.packing == BlockPacking::std430;
}

void check_alignment(const Variable& block, const WrittenQualifiers& qualifiers) {
  if ((qualifiers.has(LayoutKind::offset) || qualifiers.has(LayoutKind::align)) && !has_standard_packing(block)) {
    fail(qualifiers.location, "'offset' and 'align' need a block that is std140 or std430");
  }
  if (!std::has_single_bit(qualifiers.layout[LayoutKind::align].value_or(1))) {
    fail(qualifiers.location, "an alignment must be a power of two");
  }
}

void check_offsets(const Variable& block, std::span<const Declarator> declarators) {
  const std::vector<Member>& members = block.type.without_arrays().members();
  const MemoryLayout packing = {packing_of(block.qualifiers.packing)};
  uint32_t end = 0;
  for (size_t i = 0; i < members.size(); ++i) {
    const Member& member = members[i];
    const Location& location = declarators[i].name.location;
    const MemoryLayout inner = packing.of_member(member);
    if (std::max({member.qualifiers.offset.value_or(0), member.qualifiers.align.value_or(0), end}) >
        limits::max_storage_block_size) {
      fail(location, "'{}' lies past the limit of {} bytes", member.name, limits::max_storage_block_size);
    }
    if (const std::optional<uint32_t>& offset = member.qualifiers.offset) {
      if (*offset < end)
        fail(location, "the offset of '{}' must be at least {}, after the member before", member.name, end);
      if (*offset % inner.alignment(member.type) != 0) {
        fail(location, "the offset of '{}' must be a multiple of {}", member.name, inner.alignment(member.type));
      }
    }
    end = packing.place(member, end) + inner.size(member.type);
  }
}

void check_member_locations(const Variable& block, const Unit& unit) {
  const std::vector<Member>& members = block.type.without_arrays().members();
  const auto count = static_cast<size_t>(
      std::ranges::count_if(members, [](const Member& member) { return member.qualifiers.location.has_value(); }));
  if (count == 0) return;
  if (!block.qualifiers.location && count < members.size()) {
    fail(block.location, "in a block without a location, all members or none must have one");
  }
  const Type& type = block.has_vertex_index(unit.stage) && block.type.is_array() ? block.type.element() : block.type;
  if (type.is_array()) fail(block.location, "the members of an array of blocks cannot have locations");
  if (!unit.language.is_es) return;  // Desktop GLSL leaves overlaps to the link.
  std::unordered_set<uint64_t> taken_words;
  for_each_located_vector(type, block.qualifiers, [&](const LocatedVector& vector) {
    for (uint32_t i = 0; i < vector.word_count(); ++i) {
      if (taken_words.insert(vector.first_word() + i).second) continue;
      fail(block.location, "a member of '{}' shares a location with another: {}", block.linked_name(), vector.location);
    }
  });
}

}  // namespace

// All but the type.
Variable Declarations::make_block(const Token& name, const Declarator& instance) {
  const WrittenQualifiers& qualifiers = instance.qualifiers;
  const Location& location = qualifiers.location;
  if (!scopes_.is_global()) fail(location, "a block must be declared outside functions");
  const StorageKeyword keyword = qualifiers.storage;
  if (keyword != StorageKeyword::in && keyword != StorageKeyword::out && keyword != StorageKeyword::uniform &&
      keyword != StorageKeyword::buffer) {
    fail(location, "a block must be 'in', 'out', 'uniform' or 'buffer'");
  }
  Variable block{.name = std::string(instance.name.text), .location = name.location, .mode = global_mode(qualifiers)};
  if (!block.name.empty()) unit_.require(features::block_instance_names, instance.name.location);
  if (!is_in_buffer(block.mode)) {
    unit_.require(features::interface_blocks, location);
    if (unit_.stage == (block.mode == Mode::input ? Stage::vertex : Stage::fragment)) {
      fail(location, "a vertex shader's input or a fragment shader's output cannot be a block");
    }
    qualifiers.allow_only({layout, patch, storage}, "a block");
    LayoutKinds allowed = block.mode == Mode::output ? capture_layouts(unit_.stage) : LayoutKinds{};
    allowed.add({LayoutKind::location});
    qualifiers.allow_layouts(allowed, "this block");
    return block;
  }
  const bool is_uniform = block.mode == Mode::uniform;
  if (is_uniform) unit_.require(features::uniform_blocks, location);
  if (is_uniform) qualifiers.forbid(memory, "a uniform block");
  qualifiers.allow_only({layout, storage, memory}, "a block");
  qualifiers.allow_layouts({LayoutKind::packing, LayoutKind::row_major, LayoutKind::binding, LayoutKind::align},
                           "this block");
  const std::optional<uint32_t>& packing = qualifiers.layout[LayoutKind::packing];
  block.qualifiers.packing =
      packing ? static_cast<BlockPacking>(*packing) : (is_uniform ? uniform_defaults_ : buffer_defaults_).packing;
  if (is_uniform && block.qualifiers.packing == BlockPacking::std430)
    fail(location, "only a buffer block can be std430");
  block.qualifiers.binding = qualifiers.layout[LayoutKind::binding];
  check_alignment(block, qualifiers);
  return block;
}

Qualifiers Declarations::qualify_buffer_member(const Declarator& member, const Variable& block,
                                               const WrittenQualifiers& outer) const {
  const WrittenQualifiers& written = member.qualifiers;
  const bool is_uniform = block.mode == Mode::uniform;
  const std::string_view subject = is_uniform ? "a member of a uniform block" : "a member of a buffer block";
  written.allow_only({layout, precise, storage, precision, memory}, subject);
  written.allow_layouts({LayoutKind::row_major, LayoutKind::offset, LayoutKind::align}, subject);
  if (is_uniform) written.forbid(memory, subject);
  if (written.has(LayoutKind::offset)) unit_.require(features::member_offsets, written.location);
  check_alignment(block, written);
  if (contains_opaque(member.type)) fail(member.name.location, "a block cannot hold {}", type_name(member.type));
  const auto inherited = [&](LayoutKind kind) { return (written.has(kind) ? written : outer).layout[kind]; };
  const bool is_row_major_by_default = (is_uniform ? uniform_defaults_ : buffer_defaults_).row_major;
  return {.row_major = inherited(LayoutKind::row_major).value_or(is_row_major_by_default) != 0,
          .memory = static_cast<uint8_t>(written.memory | outer.memory),
          .offset = written.layout[LayoutKind::offset],
          .align = inherited(LayoutKind::align)};
}

Member Declarations::make_block_member(const Declarator& member, const Variable& block,
                                       const WrittenQualifiers& outer) {
  const auto& [qualifiers, type, name] = member;
  if (qualifiers.storage != outer.storage) qualifiers.forbid(storage, "a member of this block");
  Member checked = {std::string(name.text), type};
  if (is_in_buffer(block.mode)) {
    checked.qualifiers = qualify_buffer_member(member, block, outer);
  } else {
    LayoutKinds allowed = block.mode == Mode::output ? capture_layouts(unit_.stage) : LayoutKinds{};
    allowed.add({LayoutKind::location, LayoutKind::component});
    qualifiers.allow_layouts(allowed, "a member of this block");
    check_interface_type(block.mode, type, qualifiers);
    checked.qualifiers = qualify_interface(block.mode, type, qualifiers, &block);
  }
  checked.qualifiers.precision = precision_of(member);
  return checked;
}

void Declarations::check_block_lengths(const Variable& block) const {
  const Type& type = block.type;
  if (type.is_array() && (type.element().is_unsized_array() || (is_in_buffer(block.mode) && type.is_unsized_array()))) {
    fail(block.location, "this array of blocks needs a length");
  }
  if (type.is_unsized_array() && !block.has_vertex_index(unit_.stage))
    unit_.require(features::implicit_sizes, block.location);
  if (type.is_array() && type.element().is_array() && unit_.language.is_es && !block.has_vertex_index(unit_.stage)) {
    fail(block.location, "GLSL ES has no arrays of arrays of blocks");
  }
  const std::vector<Member>& members = type.without_arrays().members();
  for (const Member& member : members) {
    if (!member.type.is_unsized_array() || member.name.starts_with("gl_")) continue;
    const bool is_sized_by_buffer = block.mode == Mode::buffer && &member == &members.back();
    if (!is_sized_by_buffer) unit_.require(features::implicit_sizes, block.location);
  }
  if (block.mode != Mode::buffer) check_variable_size(block.location, type);
}

void Declarations::declare_block(const Token& name, std::span<const Declarator> members, const Declarator& instance) {
  const WrittenQualifiers& qualifiers = instance.qualifiers;
  Variable block = make_block(name, instance);
  check_members(members, block.mode == Mode::buffer ? max_buffer_components : max_components);
  if (!is_in_buffer(block.mode)) {
    // An xfb_offset on the block must suit every member.
    for (const Declarator& member : members)
      block.qualifiers = qualify_interface(block.mode, member.type, qualifiers, nullptr);
  }
  std::vector<Member> checked;
  for (const Declarator& member : members) {
    checked.push_back(make_block_member(member, block, qualifiers));
    block.is_precise |= member.qualifiers.has(precise);
  }
  block.qualifiers.patch = std::ranges::all_of(checked, [](const Member& member) { return member.qualifiers.patch; });
  block.type = with_innermost(name.location, instance.type, Type::block(std::string(name.text), std::move(checked)));
  block.needed_member_lengths.resize(members.size());
  check_block_lengths(block);
  check_binding(block,
                block.mode == Mode::buffer ? limits::max_storage_buffer_bindings : limits::max_uniform_buffer_bindings);
  if (has_standard_packing(block)) check_offsets(block, members);
  check_member_locations(block, unit_);
  if (name.is("gl_PerVertex")) return redeclare_per_vertex(std::move(block));
  if (name.is("gl_PerFragment")) return redeclare_per_fragment(block);

  if (!block_names_.emplace(block.mode, name.text).second)
    fail(name.location, "the block '{}' is already declared", name.text);
  claim(name, {.kind = Symbol::Kind::block_name});
  Variable& added = add_variable(std::move(block));
  if (!added.name.empty()) claim(instance.name, {.variable = &added});
  for (uint32_t i = 0; i < members.size(); ++i) {
    check_name_is_free_to_declare(members[i].name);
    if (added.name.empty()) claim(members[i].name, {.variable = &added, .member = i});
  }
}

}  // namespace tessera::shader::glsl
