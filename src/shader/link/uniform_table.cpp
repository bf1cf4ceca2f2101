#include "shader/link/uniform_table.h"

#include <algorithm>

#include "shader/limits.h"
#include "shader/type_parts.h"
#include "shader/variables/indices.h"

namespace tessera::shader {
namespace {

constexpr MemoryLayout tight_layout = {Packing::tight};

static_assert(limits::max_combined_uniform_blocks < ir::max_uniform_buffers);
static_assert(limits::max_combined_storage_blocks + limits::max_atomic_counter_buffer_bindings <=
              ir::max_storage_buffers);
static_assert(limits::max_combined_texture_units <= ir::max_sampler_slots);
static_assert(limits::max_combined_image_uniforms <= ir::max_image_slots);
static_assert(limits::max_atomic_counter_buffer_size <= 1 << counter_offset_bits);

// Of the API's lists, which name each block and each leaf of one. Blocks that no stage uses count too.
constexpr uint32_t max_declared_blocks = 4096;
constexpr uint32_t max_block_leaves = 1 << 19;

struct BlockRules {
  std::string_view noun;
  std::string_view size_name;
  uint32_t size;
  uint32_t combined_count;
  uint32_t bindings;
};
constexpr BlockRules uniform_block_rules = {"uniform", "GL_MAX_UNIFORM_BLOCK_SIZE", limits::max_uniform_block_size,
                                            limits::max_combined_uniform_blocks, limits::max_uniform_buffer_bindings};
constexpr BlockRules storage_block_rules = {"storage", "GL_MAX_SHADER_STORAGE_BLOCK_SIZE",
                                            limits::max_storage_block_size, limits::max_combined_storage_blocks,
                                            limits::max_storage_buffer_bindings};

// Sticks just past the limit, so that a huge type takes no time.
uint32_t count_leaves(const Type& type, Storage storage, bool lists_one_element = false) {
  if (is_leaf(type)) return 1;
  uint64_t count = 0;
  if (type.is_array()) {
    count = uint64_t{count_leaves(type.element(), storage)} * (lists_one_element ? 1 : type.length());
  } else {
    for (const Member& member : type.members()) {
      if (count <= max_block_leaves)
        count += count_leaves(member.type, storage, type.is_block() && storage == Storage::buffer);
    }
  }
  return static_cast<uint32_t>(std::min<uint64_t>(count, max_block_leaves + 1));
}

// Marks each leaf that the path may reach, at the first component of the last element that it may reach.
void mark_leaves(const Type& type, AccessPath path, StageMask stage, std::span<StageMask> components) {
  if (type.is_basic()) {
    components[0] |= stage;
    return;
  }
  const std::optional<uint32_t> only = path.empty() ? std::nullopt : constant_index(type, path[0]);
  const uint32_t end = only ? *only + 1 : part_count(type);
  for (uint32_t i = only || is_leaf(type) ? end - 1 : 0; i < end; ++i) {
    const Type& part = type.is_array() ? type.element() : type.members()[i].type;
    mark_leaves(part, path.subspan(path.empty() ? 0 : 1), stage, components.subspan(first_component_of_part(type, i)));
  }
}

// Marks the members, and the elements of an array of blocks, that the path may reach.
void mark_block(const Type& type, AccessPath path, StageMask stage, std::span<StageMask> members,
                std::span<StageMask> elements) {
  const std::optional<uint32_t> only = path.empty() ? std::nullopt : constant_index(type, path[0]);
  if (type.is_block()) elements[0] |= stage;
  for (uint32_t i = only.value_or(0); i < (only ? *only + 1 : part_count(type)); ++i) {
    if (type.is_block()) {
      members[i] |= stage;
    } else {
      mark_block(type.element(), path.subspan(path.empty() ? 0 : 1), stage, members,
                 elements.subspan(size_t{i} * type.element().element_count()));
    }
  }
}

}  // namespace

UniformTable::UniformTable(std::span<const StageGroup> groups, LinkLog& log) : log_(log) {
  for (const StageGroup& group : groups) {
    MatchedVariables matched = match_uniforms(group.modules, log);
    for (const Ref<const Module>& module : group.modules) {
      index_of_[module->stage] = std::move(matched.index_of[module->stage]);
      for (uint32_t& index : index_of_[module->stage]) index += variables_.size();
    }
    variables_.reserve(variables_.size() + matched.list.size());
    for (MatchedVariable& variable : matched.list) {
      if (log_.failed()) return;
      place(variables_.emplace_back(PlacedVariable{std::move(variable)}));
    }
  }
  declared_sampler_count_ = samplers_.size();
}

void UniformTable::place(PlacedVariable& placed) {
  const InterfaceVariable& variable = placed.variable;
  if (variable.storage == Storage::shared) return place_shared(placed);
  if (variable.is_block()) return place_block(placed);
  if (variable.type.without_arrays().is_atomic_counter()) return place_counter(placed);
  if (placed.used_by) place_uniform(placed);
}

void UniformTable::place_block(PlacedVariable& placed) {
  const InterfaceVariable& variable = placed.variable;
  const bool is_uniform = variable.storage == Storage::uniform;
  const BlockRules& rules = is_uniform ? uniform_block_rules : storage_block_rules;
  const Type& block = variable.type.without_arrays();
  const uint64_t count = variable.type.element_count();
  block_leaf_count_ += count * count_leaves(block, variable.storage);
  if (block_leaf_count_ > max_block_leaves) {
    return log_.error("with '{}', the program's blocks have more than {} variables", block.record_name(),
                      max_block_leaves);
  }
  if (block.component_count() > rules.size ||
      MemoryLayout{packing_of(variable.qualifiers.packing)}.size(block) > rules.size) {
    return log_.error("{} block '{}' is larger than {} ({} bytes)", rules.noun, block.record_name(), rules.size_name,
                      rules.size);
  }
  if (variable.qualifiers.binding && *variable.qualifiers.binding + count > rules.bindings) {
    return log_.error("the binding of '{}' runs past the last of {}", block.record_name(), rules.bindings);
  }
  if (declared_block_count_ + count > max_declared_blocks) {
    return log_.error("with '{}', the program declares more than {} blocks", block.record_name(), max_declared_blocks);
  }
  declared_block_count_ += count;
  placed.reached_by.resize(block.members().size() + count);
  if (!placed.used_by) return;
  uint32_t& slot_count = is_uniform ? uniform_buffer_count_ : storage_buffer_count_;
  placed.first_buffer = std::exchange(slot_count, slot_count + count);
  if (slot_count - (is_uniform ? 1 : counter_slots_.size()) > rules.combined_count) {
    log_.error("with '{}', the program has more than {} {} blocks", block.record_name(), rules.combined_count,
               rules.noun);
  }
}

void UniformTable::place_shared(PlacedVariable& placed) {
  if (!placed.used_by) return;
  const Type& type = placed.variable.type;
  placed.offset = shared_size_;
  if (type.component_count() > limits::max_shared_memory_size ||
      (shared_size_ += tight_layout.size(type)) > limits::max_shared_memory_size) {
    log_.error("with '{}', shared variables take more than GL_MAX_COMPUTE_SHARED_MEMORY_SIZE ({} bytes)",
               placed.variable.name, limits::max_shared_memory_size);
  }
}

void UniformTable::place_counter(PlacedVariable& placed) {
  const InterfaceVariable& variable = placed.variable;
  const uint32_t binding = variable.qualifiers.binding.value_or(0);
  placed.offset = variable.qualifiers.offset.value_or(0);
  if (binding >= limits::max_atomic_counter_buffer_bindings ||
      placed.offset + uint64_t{variable.type.element_count()} * word_size > limits::max_atomic_counter_buffer_size) {
    return log_.error("atomic counter '{}' lies outside the {} buffers of {} bytes", variable.name,
                      limits::max_atomic_counter_buffer_bindings, limits::max_atomic_counter_buffer_size);
  }
  if (!placed.used_by) return;
  auto slot = std::ranges::find(counter_slots_, binding, &std::pair<uint32_t, uint32_t>::first);
  if (slot == counter_slots_.end()) slot = counter_slots_.emplace(slot, binding, storage_buffer_count_++);
  placed.first_buffer = slot->second;
  placed.reached_by.resize(variable.type.component_count());
}

void UniformTable::place_uniform(PlacedVariable& placed) {
  const InterfaceVariable& variable = placed.variable;
  // Only the parts that turn out to be loaded count against a stage's limit. This bounds the memory of the others.
  constexpr uint32_t max_placed_components = all_stages.size() * limits::max_stage_uniform_components;
  if (default_block_size_ / word_size + uint64_t{variable.type.component_count()} > max_placed_components) {
    return log_.error("uniform '{}' does not fit: each stage has room for {} uniform components", variable.name,
                      limits::max_stage_uniform_components);
  }
  placed.offset = default_block_size_;
  placed.first_sampler = static_cast<uint32_t>(samplers_.size());
  placed.first_image = static_cast<uint32_t>(images_.size());
  placed.reached_by.resize(variable.type.component_count(), variable.initializer.empty() ? 0 : placed.used_by);
  if (variable.qualifiers.built_in != BuiltIn::none) return;
  default_block_size_ += tight_layout.size(variable.type);
  add_slots(variable, Packing::samplers);
  add_slots(variable, Packing::images);
}

// The elements of an array take consecutive units.
void UniformTable::add_slots(const InterfaceVariable& variable, Packing kind) {
  const MemoryLayout layout = {kind};
  const bool of_samplers = kind == Packing::samplers;
  std::vector<OpaqueSlot>& slots = of_samplers ? samplers_ : images_;
  const uint32_t count = layout.size(variable.type);
  if (count == 0) return;
  const uint32_t limit = of_samplers ? limits::max_combined_texture_units : limits::max_combined_image_uniforms;
  if (slots.size() + count > limit) {
    return log_.error("with '{}', the program has more than {} {}", variable.name, limit,
                      of_samplers ? "samplers" : "images");
  }
  std::optional<uint32_t> unit = variable.qualifiers.binding;
  if (unit && uint64_t{*unit} + count > (of_samplers ? limits::max_combined_texture_units : limits::max_image_units)) {
    return log_.error("the binding of '{}' runs past the last unit", variable.name);
  }
  for_each_leaf({.type = variable.type, .layout = layout}, [&](const Leaf& leaf) {
    for (uint32_t left = layout.size(leaf.type); left > 0; --left) {
      slots.push_back({leaf.type.without_arrays().basic(), unit ? (*unit)++ : 0});
    }
  });
}

Address UniformTable::find(Stage stage, uint32_t variable_index, AccessPath path) {
  PlacedVariable& placed = variables_[index_of_[stage][variable_index]];
  const InterfaceVariable& variable = placed.variable;
  Address address = {.member_offsets = &member_offsets_,
                     .storage = variable.storage,
                     .type = variable.type,
                     .buffer = 0,
                     .offset = placed.offset,
                     .opaque = placed.first_sampler,
                     .image = placed.first_image};
  const std::span marks(placed.reached_by);
  if (variable.storage != Storage::shared && variable.is_block()) {
    address.layout = {packing_of(variable.qualifiers.packing)};
    address.buffer = address.first_buffer = placed.first_buffer;
    address.buffer_count = variable.type.element_count();
    mark_block(variable.type, path, stage_bit(stage), marks, marks.last(address.buffer_count));
  } else if (variable.storage != Storage::shared) {
    mark_leaves(variable.type, path, stage_bit(stage), marks);
  }
  if (variable.type.without_arrays().is_atomic_counter()) {
    address.opaque = placed.first_buffer << counter_offset_bits | placed.offset;
  }
  for (const AccessStep& step : path) address = address.part(step);
  return address;
}

std::vector<uint32_t> UniformTable::slots_of(BasicType type) const {
  std::vector<uint32_t> slots;
  if (type.is_atomic_counter()) {
    for (const auto& [binding, slot] : counter_slots_) slots.push_back(slot);
    return slots;
  }
  const std::vector<OpaqueSlot>& candidates = type.is_image() ? images_ : samplers_;
  for (uint32_t slot = 0; slot < candidates.size(); ++slot) {
    if (candidates[slot].type == type) slots.push_back(slot);
  }
  return slots;
}

uint32_t UniformTable::unit_sampler(uint32_t unit, BasicType type) {
  for (uint32_t slot = declared_sampler_count_; slot < samplers_.size(); ++slot) {
    if (samplers_[slot].initial_unit == unit && samplers_[slot].type == type) return slot;
  }
  if (samplers_.size() == limits::max_combined_texture_units) {
    log_.error("the program has more than {} samplers", limits::max_combined_texture_units);
    return 0;
  }
  samplers_.push_back({type, unit});
  return static_cast<uint32_t>(samplers_.size() - 1);
}

uint32_t UniformTable::place_state(StateValue first, uint32_t count) {
  std::vector<StateValue> run;
  for (StateValue value = first; run.size() < count; ++value.index) run.push_back(value);
  auto found = std::ranges::search(state_, run).begin();
  if (found == state_.end()) found = state_.insert(found, run.begin(), run.end());
  return default_block_size_ + static_cast<uint32_t>(found - state_.begin()) * 4 * sizeof(float);
}

void UniformTable::describe(LinkedProgram& program) const {
  program.initial_uniform_words.resize(default_block_size_ / word_size);
  program.samplers = samplers_;
  program.images = images_;
  program.state = state_;
  ir::Program& code = *program.code;
  code.sampler_count = static_cast<uint32_t>(samplers_.size());
  code.image_count = static_cast<uint32_t>(images_.size());
  code.uniform_buffer_count = uniform_buffer_count_;
  code.storage_buffer_count = storage_buffer_count_;
  code.compute.shared_bytes = shared_size_;
}

}  // namespace tessera::shader
