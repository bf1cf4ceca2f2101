#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shader/interface.h"

namespace tessera::shader {

// An input or an output that the shader declares itself.
bool is_varying(const InterfaceVariable& variable, Storage storage);
// Where layout qualifiers have put its first component, if anywhere.
std::optional<uint64_t> first_located_word(const Module& module, const InterfaceVariable& variable);
const InterfaceVariable* find_by_name(const Module& module, Storage storage, const InterfaceVariable& wanted);

// Which output of the stage before each input reads. Built-in variables are not listed.
class VaryingMatches {
 public:
  VaryingMatches() = default;
  VaryingMatches(const Module& producer, const Module& consumer);

  // None if nothing writes it.
  std::optional<InterfaceWord> source_of(InterfaceWord input) const;

 private:
  std::vector<std::optional<uint32_t>> by_name_;  // For each of the consumer's variables.
  std::map<InterfaceWord, InterfaceWord> by_location_;
};

// The slots of the outputs that have no fixed slot. A word has one only if something reads it, and they are dense,
// since every slot is a word of every vertex in memory.
class VaryingSlots {
 public:
  uint32_t add(InterfaceWord output, bool is_per_patch = false);
  std::optional<uint32_t> find(InterfaceWord output) const;

  uint32_t vertex_words() const { return static_cast<uint32_t>(slots_.size()) - patch_words_; }
  uint32_t patch_words() const { return patch_words_; }

 private:
  std::map<InterfaceWord, uint32_t> slots_;
  uint32_t patch_words_ = 0;
};

}  // namespace tessera::shader
