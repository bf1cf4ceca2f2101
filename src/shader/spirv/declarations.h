#pragma once

#include <unordered_map>

#include "shader/builtins/call.h"
#include "shader/spirv/binary.h"

namespace tessera::shader::spirv {

// The values that the application gave to specialisation constants, by their SpecId.
using Specialisation = std::map<uint32_t, uint32_t>;

// A module's types and constants, once it is specialised.
class Declarations {
 public:
  Declarations(const Binary& binary, const Specialisation& specialisation);

  const Binary& binary() const { return binary_; }
  // A pointer type stands for what it points to.
  const Type& type(Id type_id) const;
  const Type& type_of(Id value) const { return type(binary_.definition(value).type); }
  // The same for a type whose values are about to be held whole, which limits their size.
  const Type& value_type(Id type_id) const;

  bool is_constant(Id id) const { return constants_.contains(id); }
  const std::vector<uint64_t>& constant(Id id) const;
  uint32_t constant_index(Id id) const;
  Values emit_constant(Id id) const;

  // What the decorations of a variable or a member say, added to `inherited`.
  Qualifiers qualifiers(Target target, Qualifiers inherited = {}) const;

 private:
  std::optional<Type> read_type(const Instruction& instruction) const;
  Type read_array(const Instruction& instruction) const;
  Type read_structure(const Instruction& instruction) const;
  BasicType read_image(const Instruction& instruction) const;
  std::optional<std::vector<uint64_t>> read_constant(const Instruction& instruction,
                                                     const Specialisation& specialisation);
  std::vector<uint64_t> fold(const Instruction& instruction);
  void spend(size_t components);

  const Binary& binary_;
  std::unordered_map<Id, Type> types_;
  std::unordered_map<Id, std::vector<uint64_t>> constants_;
  size_t work_ = 0;  // The components that constants hold, and that folding has read.
};

}  // namespace tessera::shader::spirv
