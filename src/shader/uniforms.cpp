#include "shader/uniforms.h"

#include <algorithm>
#include <map>

#include "ir/shader_ops.h"
#include "shader/limits.h"
#include "shader/uniform_access.h"

namespace tessera::shader {
namespace {

constexpr MemoryLayout default_layout = {Packing::tight};
constexpr MemoryLayout block_layout = {Packing::std140};
constexpr MemoryLayout sampler_layout = {Packing::samplers};

uint32_t block_count(const Type& type) { return type.component_count() / type.without_arrays().component_count(); }

// The elements of an array take consecutive bindings.
uint32_t initial_binding(const InterfaceVariable& variable, uint32_t element) {
  return variable.qualifiers.binding ? *variable.qualifiers.binding + element : 0;
}

bool has_matrix(const Type& type) {
  return type.contains([](const Type& part) { return part.is_matrix(); });
}

bool have_same_matrix_order(const Type& a, const Type& b) {
  return std::ranges::equal(a.members(), b.members(), [](const Member& left, const Member& right) {
    return left.qualifiers.row_major == right.qualifiers.row_major || !has_matrix(left.type);
  });
}

// Marks each leaf that the path may reach, at the first component of the last element that it may reach.
void mark_leaves(const Type& type, std::span<const AccessStep> path, StageMask stage, std::span<StageMask> components) {
  if (type.is_basic()) {
    components[0] |= stage;
    return;
  }
  const std::optional<uint32_t> only = path.empty() ? std::nullopt : constant_index(type, path[0]);
  const uint32_t end = only ? *only + 1 : part_count(type);
  for (uint32_t i = only || is_leaf(type) ? end - 1 : 0; i < end; ++i) {
    const Type& part = type.is_array() ? type.element() : type.members()[i].type;
    const uint32_t first = type.is_array() ? i * part.component_count() : type.first_component_of(i);
    mark_leaves(part, path.subspan(path.empty() ? 0 : 1), stage, components.subspan(first));
  }
}

void load_depth_range(std::span<const AccessStep> path, std::vector<ir::Value>& components) {
  const auto near = ir::bit_cast<ir::Float>(load_system_value(ir::SystemValue::depth_range_near));
  const auto far = ir::bit_cast<ir::Float>(load_system_value(ir::SystemValue::depth_range_far));
  const std::array<ir::Value, 3> members = {near, far, far - near};
  if (!path.empty()) return components.push_back(members[path[0].index]);
  components.insert(components.end(), members.begin(), members.end());
}

// "[1][2]" for one block of an array of them.
std::string element_suffix(const Type& type, uint32_t block) {
  if (!type.is_array()) return "";
  const uint32_t inner = block_count(type.element());
  return "[" + std::to_string(block / inner) + "]" + element_suffix(type.element(), block % inner);
}

void check_stage_limits(const LinkedProgram& program, Stage stage, LinkLog& log) {
  uint32_t components = 0;
  uint32_t samplers = 0;
  for (const Resource& uniform : program.uniforms) {
    if (uniform.block >= 0 || !(uniform.stages & stage_bit(stage))) continue;
    (uniform.type.is_sampler() ? samplers : components) += uniform.type.component_count() * uniform.array_size;
  }
  const auto blocks = std::ranges::count_if(program.uniform_blocks,
                                            [&](const UniformBlock& block) { return block.stages & stage_bit(stage); });
  const auto check = [&](uint64_t count, uint32_t limit, std::string_view noun) {
    if (count > limit) log.error("the {} shader uses {} {}; the limit is {}", stage_name(stage), count, noun, limit);
  };
  check(components, limits::max_stage_uniform_components, "uniform components");
  check(samplers, limits::max_stage_texture_units, "samplers");
  check(blocks, limits::max_stage_uniform_blocks, "uniform blocks");
}

}  // namespace

UniformTable::UniformTable(std::span<const Ref<const Module>> stages, LinkLog& log) : log_(log) {
  for (const Ref<const Module>& module : stages) {
    for (const InterfaceVariable& variable : module->variables) {
      entry_of_variable_[module->stage].push_back(
          variable.storage == Storage::uniform ? declare(variable, module->stage) : 0);
    }
  }
  check_global_names();
  for (Entry& entry : entries_) {
    if (log_.failed()) return;
    if (entry.variable.is_block()) {
      place_block(entry);
    } else if (entry.used_by) {
      place_uniform(entry);
    }
  }
  declared_sampler_count_ = samplers_.size();
}

uint32_t UniformTable::declare(const InterfaceVariable& variable, Stage stage) {
  auto entry = std::ranges::find_if(entries_, [&](const Entry& known) { return known.variable.is_same_as(variable); });
  if (entry == entries_.end()) {
    entry = entries_.insert(entry, {variable});
  } else {
    merge(entry->variable, variable);
  }
  // Programs expect to be able to set any uniform that they initialise.
  if (variable.used || !variable.initializer.empty()) entry->used_by |= stage_bit(stage);
  return static_cast<uint32_t>(entry - entries_.begin());
}

void UniformTable::merge(InterfaceVariable& known, const InterfaceVariable& variable) {
  if (!known.qualifiers.binding) {
    known.qualifiers.binding = variable.qualifiers.binding;
  } else if (variable.qualifiers.binding && known.qualifiers.binding != variable.qualifiers.binding) {
    log_.error("'{}' has different bindings in two stages", known.interface_name());
  }
  if (known.is_block()) {
    if (!known.type.matches(variable.type) || known.name.empty() != variable.name.empty() ||
        !have_same_matrix_order(known.type.without_arrays(), variable.type.without_arrays())) {
      log_.error("uniform block '{}' is declared differently in two stages", known.interface_name());
    }
    return;
  }
  if (known.can_grow_to(variable.type)) {
    known.type = variable.type;
    known.implicitly_sized = variable.implicitly_sized;
  } else if (!known.type.matches(variable.type) && !variable.can_grow_to(known.type)) {
    return log_.error("uniform '{}' has different types in two stages: {} and {}", known.name, type_name(known.type),
                      type_name(variable.type));
  }
  if (known.initializer.empty()) {
    known.initializer = variable.initializer;
  } else if (!variable.initializer.empty() && known.initializer != variable.initializer) {
    log_.error("uniform '{}' has different initialisers in two stages", known.name);
  }
}

// The members of a block without an instance name are global names too.
void UniformTable::check_global_names() const {
  std::map<std::string_view, std::string_view> block_of_member;
  for (const Entry& entry : entries_) {
    if (!entry.variable.is_block() || !entry.variable.name.empty()) continue;
    for (const Member& member : entry.variable.type.members()) {
      const auto [known, is_new] = block_of_member.emplace(member.name, entry.variable.interface_name());
      if (is_new) continue;
      log_.error("uniform '{}' is a member of both '{}' and '{}'", member.name, known->second,
                 entry.variable.interface_name());
    }
  }
  for (const Entry& entry : entries_) {
    const auto member = block_of_member.find(entry.variable.name);
    if (!entry.variable.is_block() && member != block_of_member.end()) {
      log_.error("uniform '{}' is declared both inside and outside block '{}'", member->first, member->second);
    }
  }
}

void UniformTable::place_block(Entry& entry) {
  const Type& type = entry.variable.type;
  const Type& block = type.without_arrays();
  if (block.component_count() > limits::max_uniform_block_size ||
      block_layout.size(block) > limits::max_uniform_block_size) {
    return log_.error("uniform block '{}' is larger than GL_MAX_UNIFORM_BLOCK_SIZE ({} bytes)", block.record_name(),
                      limits::max_uniform_block_size);
  }
  if (buffer_count_ - 1 + uint64_t{block_count(type)} > limits::max_combined_uniform_blocks) {
    return log_.error("with '{}', the program has more than {} uniform blocks", block.record_name(),
                      limits::max_combined_uniform_blocks);
  }
  if (!entry.used_by) return;
  entry.first_buffer = buffer_count_;
  buffer_count_ += block_count(type);
}

void UniformTable::place_uniform(Entry& entry) {
  const Type& type = entry.variable.type;
  // Only the parts that turn out to be loaded count against a stage's limit. This bounds the memory of the others.
  constexpr uint32_t max_components = all_stages.size() * limits::max_stage_uniform_components;
  if (default_block_size_ / sizeof(uint32_t) + type.component_count() > max_components) {
    return log_.error("uniform '{}' does not fit: each stage has room for {} uniform components", entry.variable.name,
                      limits::max_stage_uniform_components);
  }
  entry.offset = default_block_size_;
  entry.first_sampler = static_cast<uint32_t>(samplers_.size());
  entry.loaded_by.resize(type.component_count(), entry.variable.initializer.empty() ? 0 : entry.used_by);
  if (entry.variable.qualifiers.built_in != BuiltIn::none) return;
  default_block_size_ += default_layout.size(type);
  if (sampler_layout.size(type) == 0) return;
  for_each_leaf("", type, sampler_layout, [&](const Leaf& leaf) {
    samplers_.resize(samplers_.size() + sampler_layout.size(leaf.type), {leaf.type.without_arrays().basic()});
  });
  for (uint32_t slot = entry.first_sampler; slot < samplers_.size(); ++slot) {
    samplers_[slot].initial_unit = initial_binding(entry.variable, slot - entry.first_sampler);
  }
  if (samplers_.back().initial_unit >= limits::max_combined_texture_units) {
    log_.error("the binding of '{}' runs past the last texture unit", entry.variable.name);
  }
  if (samplers_.size() > limits::max_combined_texture_units) {
    log_.error("with '{}', the program has more than {} samplers", entry.variable.name,
               limits::max_combined_texture_units);
  }
}

void UniformTable::load(Stage stage, uint32_t variable, std::span<const AccessStep> path,
                        std::vector<ir::Value>& components) {
  Entry& entry = entries_[entry_of_variable_[stage][variable]];
  if (!entry.variable.is_block()) mark_leaves(entry.variable.type, path, stage_bit(stage), entry.loaded_by);
  if (entry.variable.qualifiers.built_in == BuiltIn::depth_range) return load_depth_range(path, components);
  if (entry.variable.qualifiers.built_in == BuiltIn::state_uniform) return;
  UniformAddress address = {entry.variable.type, entry.variable.is_block() ? block_layout : default_layout,
                            entry.first_buffer, entry.offset, entry.first_sampler};
  for (const AccessStep& step : path) address = address.part(step);
  address.load(components);
}

std::vector<uint32_t> UniformTable::sampler_slots(BasicType type) const {
  std::vector<uint32_t> slots;
  for (uint32_t slot = 0; slot < samplers_.size(); ++slot) {
    if (samplers_[slot].type == type) slots.push_back(slot);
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

// A block's layout is fixed, so it and all its members are active whether or not they are used.
void UniformTable::reflect_block(const Entry& entry, LinkedProgram& program) const {
  const Type& type = entry.variable.type;
  const Type& block = type.without_arrays();
  std::vector<uint32_t> members;
  for_each_leaf(entry.variable.name.empty() ? "" : block.record_name(), block, block_layout, [&](const Leaf& leaf) {
    const MemoryLayout layout = {block_layout.packing, leaf.row_major};
    members.push_back(static_cast<uint32_t>(program.uniforms.size()));
    Resource& uniform = program.uniforms.emplace_back(leaf.to_resource());
    uniform.stages = entry.used_by;
    uniform.block = static_cast<int32_t>(program.uniform_blocks.size());
    uniform.offset = static_cast<int32_t>(leaf.offset);
    uniform.array_stride = static_cast<int32_t>(uniform.is_array ? layout.array_stride(leaf.type) : 0);
    uniform.matrix_stride = static_cast<int32_t>(uniform.type.is_matrix() ? layout.matrix_stride(uniform.type) : 0);
    uniform.row_major = uniform.type.is_matrix() && leaf.row_major;
  });
  for (uint32_t i = 0; i < block_count(type); ++i) {
    program.uniform_blocks.push_back({.name = block.record_name() + element_suffix(type, i),
                                      .size = block_layout.size(block),
                                      .stages = entry.used_by,
                                      .uniforms = members,
                                      .initial_binding = initial_binding(entry.variable, i),
                                      .buffer = entry.used_by ? entry.first_buffer + i : 0});
  }
}

void UniformTable::reflect_uniform(const Entry& entry, LinkedProgram& program) const {
  const InterfaceVariable& variable = entry.variable;
  const uint32_t first_word = entry.offset / sizeof(uint32_t);
  std::ranges::copy(variable.initializer, program.initial_uniform_words.begin() + first_word);

  uint32_t next_sampler = entry.first_sampler;
  for_each_leaf(variable.name, variable.type, default_layout, [&](const Leaf& leaf) {
    Resource uniform = leaf.to_resource();
    uint32_t loaded_size = 0;
    for (uint32_t i = 0; i < uniform.array_size; ++i) {
      const StageMask stages = entry.loaded_by[leaf.first_component + i * uniform.type.component_count()];
      uniform.stages |= stages;
      if (stages) loaded_size = i + 1;
    }
    // An array ends with its last element in use (GL 3.3 core, 2.11.4), except inside a structure, where all elements
    // of an array of those should look alike.
    if (is_leaf(variable.type)) uniform.array_size = loaded_size;
    const uint32_t first = uniform.type.is_sampler() ? next_sampler : first_word + leaf.offset / sizeof(uint32_t);
    next_sampler += sampler_layout.size(leaf.type);
    if (!uniform.stages) return;
    if (variable.qualifiers.built_in == BuiltIn::none) {
      uniform.location = static_cast<int32_t>(program.uniform_locations.size());
      for (uint32_t i = 0; i < uniform.array_size; ++i) {
        program.uniform_locations.push_back(
            {uniform.type, uniform.is_array, uniform.array_size - i, first + i * uniform.type.component_count()});
      }
    }
    program.uniforms.push_back(std::move(uniform));
  });
}

void UniformTable::reflect(LinkedProgram& program) const {
  program.initial_uniform_words.resize(default_block_size_ / sizeof(uint32_t));
  program.samplers = samplers_;
  program.state = state_;
  program.code->sampler_count = static_cast<uint32_t>(samplers_.size());
  program.code->uniform_buffer_count = buffer_count_;
  for (const Entry& entry : entries_) {
    if (entry.variable.is_block()) {
      reflect_block(entry, program);
    } else if (entry.used_by) {
      reflect_uniform(entry, program);
    }
  }
  for (const Stage stage : all_stages) check_stage_limits(program, stage, log_);
}

}  // namespace tessera::shader
