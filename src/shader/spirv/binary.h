#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

#include "base/ref.h"

namespace tessera::shader::spirv {

using Id = uint32_t;
using spv::Decoration;
using spv::Op;

// The first error ends a specialisation or a link.
struct Error {
  std::string cause;
};

[[noreturn]] void throw_error(fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw_error(format, fmt::make_format_args(arguments...));
}

struct Instruction {
  Op op = Op::OpNop;
  Id type = 0;  // Zero where the instruction has none.
  Id result = 0;
  std::span<const uint32_t> operands;  // The words after those.

  // These fail if the instruction is too short.
  uint32_t operator[](size_t operand) const;
  std::span<const uint32_t> from(size_t operand) const;
  std::string string_at(size_t operand) const;
};

// What a decoration applies to: an id, or a member of a structure type.
struct Target {
  Id id = 0;
  uint32_t member = UINT32_MAX;

  auto operator<=>(const Target&) const = default;
};

// A module, cut into instructions. Nothing here relies on its being valid.
class Binary : public RefCounted {
 public:
  // Fails unless the bytes are a header and whole instructions.
  explicit Binary(std::span<const std::byte> bytes);

  std::span<const uint32_t> words() const { return words_; }
  std::span<const Instruction> instructions() const { return instructions_; }
  const Instruction& definition(Id id) const;

  // The decoration's first operand, or zero if it has none.
  std::optional<uint32_t> find(Target target, Decoration decoration) const;
  bool has(Target target, Decoration decoration) const { return find(target, decoration).has_value(); }

 private:
  void add(std::span<const uint32_t> words);
  void decorate(Target target, std::span<const uint32_t> decoration);

  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;
  std::vector<uint32_t> definitions_;  // For each id, one more than an index into instructions_, or zero.
  std::map<std::pair<Target, Decoration>, uint32_t> decorations_;
  std::multimap<Target, Id> groups_;
};

}  // namespace tessera::shader::spirv
