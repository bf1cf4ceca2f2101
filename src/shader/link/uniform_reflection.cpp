#include "shader/link/uniform_reflection.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "shader/interface.h"
#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

int32_t next_index(const Resources& resources) { return static_cast<int32_t>(resources.size()); }

// The API has no names for what comes from SPIR-V.
Resource make_resource(const PlacedVariable& placed, const Leaf& leaf) {
  Resource resource = leaf.to_resource();
  if (placed.module->is_spirv) resource.name.clear();
  return resource;
}

// ---- Blocks ----

// "[1][2]" for one block of an array of them.
std::string element_suffix(const Type& type, uint32_t block) {
  if (!type.is_array()) return "";
  const uint32_t inner = type.element().element_count();
  return "[" + std::to_string(block / inner) + "]" + element_suffix(type.element(), block % inner);
}

Resource make_block_variable(const PlacedVariable& placed, const Leaf& leaf) {
  Resource resource = make_resource(placed, leaf);
  const bool is_matrix = resource.type.is_matrix();
  resource.offset = static_cast<int32_t>(leaf.offset);
  resource.array_stride = static_cast<int32_t>(resource.is_array ? leaf.layout.array_stride(leaf.type) : 0);
  resource.matrix_stride = static_cast<int32_t>(is_matrix ? leaf.layout.matrix_stride(resource.type) : 0);
  resource.row_major = is_matrix && leaf.layout.row_major;
  return resource;
}

// A block's layout is fixed, so it and all its members are active whether or not they are used.
void reflect_block(const PlacedVariable& placed, Resources& variables, Resources& blocks) {
  const InterfaceVariable& variable = placed.variable;
  const Type& type = variable.type.without_arrays();
  const MemoryLayout layout = {packing_of(variable.qualifiers.packing)};
  // SPIR-V gives the strides between elements, and no rule for what follows the last.
  Resource block = {.size = placed.module->is_spirv ? round_up(layout.unpadded_size(type), layout.alignment(type))
                                                    : layout.size(type)};
  const StageMask* stages = placed.reached_by.data();
  for_each_member({api_name(variable), type, layout}, [&](Leaf member, const Member&) {
    // A storage block lists only the first element of a member that is an array of aggregates.
    const bool is_top_level_array =
        variable.storage == Storage::buffer && !is_leaf(member.type) && member.type.is_array();
    const uint32_t top_level_size = is_top_level_array ? member.type.length() : 1;
    const uint32_t top_level_stride = is_top_level_array ? member.layout.array_stride(member.type) : 0;
    if (is_top_level_array) {
      member.name += "[0]";
      member.type = Type(member.type.element());
    }
    for_each_leaf(member, [&](const Leaf& leaf) {
      block.members.push_back(next_index(variables));
      Resource& resource = variables.emplace_back(make_block_variable(placed, leaf));
      resource.stages = *stages;
      resource.block = next_index(blocks);
      resource.top_level_array_size = top_level_size;
      resource.top_level_array_stride = top_level_stride;
    });
    ++stages;
  });
  for (uint32_t i = 0; i < variable.type.element_count(); ++i) {
    if (!placed.module->is_spirv) block.name = type.record_name() + element_suffix(variable.type, i);
    block.stages = stages[i];
    block.binding = variable.qualifiers.binding ? *variable.qualifiers.binding + i : 0;
    if (placed.used_by) block.slot = placed.first_buffer + i;
    blocks.push_back(block);
  }
}

// ---- Atomic counters ----

void reflect_counter(const PlacedVariable& placed, LinkedProgram& program) {
  const uint32_t binding = placed.variable.qualifiers.binding.value_or(0);
  Resources& buffers = program.counter_buffers;
  auto buffer = std::ranges::find(buffers, binding, &Resource::binding);
  if (buffer == buffers.end()) buffer = buffers.insert(buffer, {.binding = binding, .slot = placed.first_buffer});
  buffer->stages |= placed.used_by;
  for_each_leaf({placed.variable.name, placed.variable.type}, [&](const Leaf& leaf) {
    buffer->members.push_back(next_index(program.uniforms));
    Resource& counter = program.uniforms.emplace_back(make_resource(placed, leaf));
    counter.stages = placed.used_by;
    counter.buffer = static_cast<int32_t>(buffer - buffers.begin());
    counter.offset = static_cast<int32_t>(placed.offset + leaf.first_component * word_size);
    counter.array_stride = counter.is_array ? word_size : 0;
    counter.matrix_stride = 0;
    buffer->size = std::max(buffer->size, counter.offset + counter.array_size * word_size);
  });
}

void check_counters_apart(std::span<const PlacedVariable> variables, LinkLog& log) {
  std::vector<const PlacedVariable*> counters;
  for (const PlacedVariable& placed : variables) {
    if (placed.variable.type.without_arrays().is_atomic_counter()) counters.push_back(&placed);
  }
  const auto position = [](const PlacedVariable* counter) {
    return counter->variable.qualifiers.binding.value_or(0) << counter_offset_bits | counter->offset;
  };
  std::ranges::sort(counters, {}, position);
  for (size_t i = 1; i < counters.size(); ++i) {
    const InterfaceVariable& before = counters[i - 1]->variable;
    if (position(counters[i - 1]) + before.type.element_count() * word_size <= position(counters[i])) continue;
    log.error("atomic counters '{}' and '{}' overlap", before.name, counters[i]->variable.name);
  }
}

// ---- Locations ----

// Locations that layout qualifiers have claimed, and after them those that the linker hands out.
class LocationSpace {
 public:
  LocationSpace(uint32_t limit, LinkLog& log) : limit_(limit), log_(log) {}

  void claim(const InterfaceVariable& variable, uint32_t count) {
    const uint32_t first = *variable.qualifiers.location;
    if (uint64_t{first} + count > limit_) {
      return log_.error("'{}' does not fit at location {}: it needs {} of the {} locations", variable.name, first,
                        count, limit_);
    }
    if (!is_free(first, count)) return log_.error("'{}' at location {} overlaps another uniform", variable.name, first);
    take(first, count);
  }

  std::optional<uint32_t> allocate(const InterfaceVariable& variable, uint32_t count) {
    while (!is_free(lowest_free_, 1)) ++lowest_free_;
    for (uint32_t first = lowest_free_; first + count <= limit_; ++first) {
      if (!is_free(first, count)) continue;
      take(first, count);
      return first;
    }
    log_.error("no room for '{}': it needs {} in a row of the {} locations", variable.name, count, limit_);
    return std::nullopt;
  }

  const std::vector<bool>& taken() const { return taken_; }

 private:
  bool is_free(uint32_t first, uint32_t count) const {
    for (size_t i = first; i < std::min<size_t>(first + count, taken_.size()); ++i) {
      if (taken_[i]) return false;
    }
    return true;
  }
  void take(uint32_t first, uint32_t count) {
    taken_.resize(std::max<size_t>(taken_.size(), first + count));
    std::fill_n(taken_.begin() + first, count, true);
  }

  uint32_t limit_;
  LinkLog& log_;
  std::vector<bool> taken_;
  uint32_t lowest_free_ = 0;
};

// ---- The default block ----

bool is_in_default_block(const InterfaceVariable& variable) {
  const Type& type = variable.type.without_arrays();
  return variable.storage == Storage::uniform && !type.is_block() && !type.is_atomic_counter() && !type.is_subroutine();
}

void write_initializer(const PlacedVariable& placed, LinkedProgram& program) {
  const InterfaceVariable& variable = placed.variable;
  uint32_t word = placed.offset / word_size;
  for (uint32_t i = 0; i < variable.initializer.size(); ++i) {
    const BasicType type = variable.type.basic_type_at(i);
    if (type.is_opaque()) continue;
    program.initial_uniform_words[word++] = static_cast<uint32_t>(variable.initializer[i]);
    if (type.is_wide()) program.initial_uniform_words[word++] = static_cast<uint32_t>(variable.initializer[i] >> 32);
  }
}

Resource make_uniform(const PlacedVariable& placed, const Leaf& leaf) {
  Resource uniform = make_resource(placed, leaf);
  uint32_t reached_size = 0;
  for (uint32_t i = 0; i < uniform.array_size; ++i) {
    const StageMask stages = placed.reached_by[leaf.first_component + i * uniform.type.component_count()];
    uniform.stages |= stages;
    if (stages) reached_size = i + 1;
  }
  // SPIR-V has no names to tell the parts of a variable by, so they are active together.
  if (placed.module->is_spirv) uniform.stages = placed.used_by;
  // An array ends with its last element in use (GL 4.6 core, 7.3.1.1), except where all its locations are spoken for,
  // and inside an aggregate, where all elements should look alike.
  if (is_leaf(placed.variable.type) && !placed.variable.qualifiers.location) uniform.array_size = reached_size;
  return uniform;
}

// `first` is a word, or a slot.
void fill_locations(const Resource& uniform, uint32_t first, std::vector<UniformLocation>& locations) {
  const uint32_t stride = word_count(uniform.type);
  locations.resize(std::max<size_t>(locations.size(), uniform.location + uniform.array_size));
  for (uint32_t i = 0; i < uniform.array_size; ++i) {
    locations[uniform.location + i] = {.type = uniform.type,
                                       .is_array = uniform.is_array,
                                       .is_reserved = true,
                                       .elements_left = uniform.array_size - i,
                                       .first = first + i * stride};
  }
}

void reflect_uniform(const PlacedVariable& placed, LocationSpace& space, LinkedProgram& program) {
  const InterfaceVariable& variable = placed.variable;
  write_initializer(placed, program);
  uint32_t next_sampler = placed.first_sampler;
  uint32_t next_image = placed.first_image;
  std::optional<uint32_t> next_location = variable.qualifiers.location;
  for_each_leaf({.name = variable.name, .type = variable.type, .offset = placed.offset}, [&](const Leaf& leaf) {
    Resource uniform = make_uniform(placed, leaf);
    const uint32_t declared_size = leaf.type.element_count();
    uint32_t first = leaf.offset / word_size;
    if (uniform.type.is_opaque()) {
      uint32_t& next_slot = uniform.type.is_image() ? next_image : next_sampler;
      first = std::exchange(next_slot, next_slot + declared_size);
    }
    std::optional<uint32_t> location = next_location;
    if (next_location) *next_location += declared_size;
    if (!uniform.stages) return;
    // Without a name, a uniform can only be found at the location that it asked for.
    if (!location && variable.qualifiers.built_in == BuiltIn::none && !placed.module->is_spirv) {
      location = space.allocate(variable, uniform.array_size);
    }
    if (location) {
      uniform.location = static_cast<int32_t>(*location);
      fill_locations(uniform, first, program.uniform_locations);
    }
    program.uniforms.push_back(std::move(uniform));
  });
}

// ---- Subroutines ----

bool is_subroutine_uniform_of(const PlacedVariable& placed, const Module& module) {
  return placed.module == &module && placed.variable.type.without_arrays().is_subroutine();
}

void reflect_subroutine_uniform(const PlacedVariable& placed, uint32_t location, LinkedProgram& program, LinkLog& log) {
  const InterfaceVariable& variable = placed.variable;
  std::vector<uint32_t> choices;
  for (const Subroutine& function : placed.module->subroutines) {
    if (std::ranges::count(function.types, variable.type.without_arrays().record_name()))
      choices.push_back(function.index);
  }
  if (choices.empty()) return log.error("no function has the type of subroutine uniform '{}'", variable.name);
  StageSubroutines& subroutines = program.subroutines[placed.module->stage];
  const uint32_t count = variable.type.element_count();
  subroutines.locations.resize(std::max<size_t>(subroutines.locations.size(), location + count));
  for_each_leaf({variable.name, variable.type}, [&](const Leaf& leaf) {
    for (uint32_t i = leaf.first_component; i < leaf.first_component + leaf.type.element_count(); ++i) {
      subroutines.locations[location + i] = {next_index(subroutines.uniforms), placed.offset / word_size + i};
      program.initial_uniform_words[placed.offset / word_size + i] = choices.front();
    }
    Resource& uniform = subroutines.uniforms.emplace_back(leaf.to_resource());
    uniform.location = static_cast<int32_t>(location + leaf.first_component);
    uniform.members = choices;
  });
  program.has_subroutine_uniforms = true;
}

void reflect_subroutines(std::span<const PlacedVariable> variables, const Module& module, LinkedProgram& program,
                         LinkLog& log) {
  Resources& functions = program.subroutines[module.stage].functions;
  for (const Subroutine& function : module.subroutines) {
    if (function.index >= limits::max_subroutines) {
      return log.error("with '{}', a stage has more than {} subroutines", function.name, limits::max_subroutines);
    }
    functions.resize(std::max<size_t>(functions.size(), function.index + 1));
    functions[function.index].name = function.name;
  }
  LocationSpace space(limits::max_subroutine_uniform_locations, log);
  for (const PlacedVariable& placed : variables) {
    if (!is_subroutine_uniform_of(placed, module) || !placed.variable.qualifiers.location) continue;
    space.claim(placed.variable, placed.variable.type.element_count());
  }
  program.subroutines[module.stage].locations.resize(space.taken().size());
  for (const PlacedVariable& placed : variables) {
    if (!is_subroutine_uniform_of(placed, module) || log.failed()) continue;
    std::optional<uint32_t> location = placed.variable.qualifiers.location;
    if (!location) location = space.allocate(placed.variable, placed.variable.type.element_count());
    if (location) reflect_subroutine_uniform(placed, *location, program, log);
  }
}

}  // namespace

void reflect_uniforms(const UniformTable& table, const Modules& stages, Reflection extent, LinkedProgram& program,
                      LinkLog& log) {
  const bool is_full = extent == Reflection::full;
  LocationSpace space(limits::max_uniform_locations, log);
  for (const PlacedVariable& placed : table.variables()) {
    if (!is_full || !is_in_default_block(placed.variable) || !placed.variable.qualifiers.location) continue;
    space.claim(placed.variable, uniform_location_count(placed.variable.type));
  }
  if (is_full) check_counters_apart(table.variables(), log);
  if (log.failed()) return;
  for (const bool is_taken : space.taken()) program.uniform_locations.push_back({.is_reserved = is_taken});

  for (const PlacedVariable& placed : table.variables()) {
    const InterfaceVariable& variable = placed.variable;
    if (variable.storage == Storage::buffer) {
      reflect_block(placed, program.buffer_variables, program.storage_blocks);
    } else if (variable.storage == Storage::uniform && variable.is_block()) {
      reflect_block(placed, program.uniforms, program.uniform_blocks);
    } else if (placed.used_by && variable.type.without_arrays().is_atomic_counter()) {
      reflect_counter(placed, program);
    } else if (placed.used_by && is_in_default_block(variable) && is_full) {
      reflect_uniform(placed, space, program);
    }
  }
  for (const Ref<const Module>& module : stages) reflect_subroutines(table.variables(), *module, program, log);
}

}  // namespace tessera::shader
