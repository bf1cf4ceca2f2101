#include "shader/link/varyings.h"

#include <algorithm>

#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

// Separate programs whose names differ read undefined values, but other drivers pair their varyings in order.
const InterfaceVariable* find_by_order(const Module& producer, const Module& consumer, const InterfaceVariable& input) {
  const auto is_unlocated = [](const InterfaceVariable& variable, Storage storage) {
    return is_varying(variable, storage) && !variable.is_block() && !variable.qualifiers.location;
  };
  if (!is_unlocated(input, Storage::input)) return nullptr;
  auto earlier = std::count_if(consumer.variables.data(), &input,
                               [&](const InterfaceVariable& other) { return is_unlocated(other, Storage::input); });
  for (const InterfaceVariable& output : producer.variables) {
    if (!is_unlocated(output, Storage::output) || earlier-- > 0) continue;
    return find_by_name(consumer, Storage::input, output) ? nullptr : &output;
  }
  return nullptr;
}

// Visits each word of the module's located varyings, with a number that its location and component decide.
void for_each_located_word(const Module& module, Storage storage, FunctionRef<void(uint64_t, InterfaceWord)> visit) {
  for (uint32_t i = 0; i < module.variables.size(); ++i) {
    const InterfaceVariable& variable = module.variables[i];
    if (!is_varying(variable, storage) || !variable.used) continue;
    for_each_located_vector(module, variable, [&](const LocatedVector& vector) {
      const uint32_t width = words_per_component(vector.type);
      const bool is_per_patch = variable.qualifiers.patch || vector.qualifiers->patch;
      for (uint32_t word = 0; word < vector.word_count(); ++word) {
        visit((vector.first_word() + word) * 2 + is_per_patch,
              {i, vector.first_component + word / width, word % width == 1});
      }
    });
  }
}

}  // namespace

bool is_varying(const InterfaceVariable& variable, Storage storage) {
  return variable.storage == storage && !is_built_in(variable);
}

std::optional<uint64_t> first_located_word(const Module& module, const InterfaceVariable& variable) {
  std::optional<uint64_t> word;
  for_each_located_vector(module, variable, [&](const LocatedVector& vector) {
    if (vector.first_component == 0) word = vector.first_word();
  });
  return word;
}

const InterfaceVariable* find_by_name(const Module& module, Storage storage, const InterfaceVariable& wanted) {
  const auto found = std::ranges::find_if(module.variables, [&](const InterfaceVariable& candidate) {
    return candidate.storage == storage && !module.is_spirv && candidate.is_same_as(wanted);
  });
  return found == module.variables.end() ? nullptr : &*found;
}

VaryingMatches::VaryingMatches(const Module& producer, const Module& consumer) : by_name_(consumer.variables.size()) {
  std::map<uint64_t, InterfaceWord> outputs;
  for_each_located_word(producer, Storage::output, [&](uint64_t key, InterfaceWord word) { outputs[key] = word; });
  for_each_located_word(consumer, Storage::input, [&](uint64_t key, InterfaceWord word) {
    if (const auto found = outputs.find(key); found != outputs.end()) by_location_[word] = found->second;
  });
  for (size_t i = 0; i < consumer.variables.size(); ++i) {
    const InterfaceVariable& input = consumer.variables[i];
    if (!is_varying(input, Storage::input) || !input.used) continue;
    const InterfaceVariable* output = find_by_name(producer, Storage::output, input);
    if (!output) output = find_by_order(producer, consumer, input);
    if (!output || !output->used || output->qualifiers.patch != input.qualifiers.patch) continue;
    if (first_located_word(producer, *output) && first_located_word(consumer, input)) continue;
    by_name_[i] = static_cast<uint32_t>(output - producer.variables.data());
  }
}

std::optional<InterfaceWord> VaryingMatches::source_of(InterfaceWord input) const {
  if (const auto found = by_location_.find(input); found != by_location_.end()) return found->second;
  if (by_name_.empty() || !by_name_[input.variable]) return std::nullopt;
  return InterfaceWord{*by_name_[input.variable], input.component, input.is_high};
}

uint32_t VaryingSlots::add(InterfaceWord output, bool is_per_patch) {
  const uint32_t next =
      is_per_patch ? ir::patch_slot::first_varying + patch_words_ : ir::vertex_slot::first_varying + vertex_words();
  const auto [slot, is_new] = slots_.try_emplace(output, next);
  patch_words_ += is_new && is_per_patch;
  return slot->second;
}

std::optional<uint32_t> VaryingSlots::find(InterfaceWord output) const {
  const auto found = slots_.find(output);
  return found == slots_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tessera::shader
