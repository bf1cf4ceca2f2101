#define SPV_ENABLE_UTILITY_CODE  // For HasResultAndType.
#include "shader/spirv/binary.h"

#include <cstring>
#include <string_view>

#include "shader/source_limits.h"

namespace tessera::shader::spirv {
namespace {

constexpr size_t header_words = 5;
constexpr size_t bound_word = 3;
constexpr uint32_t max_id_bound = 0x3fffff;  // SPIR-V 1.0, 2.17.

}  // namespace

void throw_error(fmt::string_view format, fmt::format_args arguments) { throw Error{fmt::vformat(format, arguments)}; }

uint32_t Instruction::operator[](size_t operand) const {
  from(operand + 1);
  return operands[operand];
}

std::span<const uint32_t> Instruction::from(size_t operand) const {
  if (operand > operands.size()) fail("an instruction with opcode {} lacks an operand", static_cast<uint32_t>(op));
  return operands.subspan(operand);
}

std::string Instruction::string_at(size_t operand) const {
  const std::span<const uint32_t> rest = from(operand);
  const std::string_view text(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  return std::string(text.substr(0, text.find('\0')));
}

Binary::Binary(std::span<const std::byte> bytes) {
  if (bytes.size() % 4 != 0 || bytes.size() < 4 * header_words)
    fail("its length is not that of a header and whole words");
  if (bytes.size() > max_source_bytes) fail("it is longer than the limit of {} bytes", max_source_bytes);
  words_.resize(bytes.size() / 4);
  std::memcpy(words_.data(), bytes.data(), bytes.size());
  if (words_[0] != spv::MagicNumber) fail("it does not start with the magic number of SPIR-V");
  if (words_[bound_word] > max_id_bound) fail("its bound on ids is above the limit of {}", max_id_bound);
  definitions_.resize(words_[bound_word]);

  for (std::span<const uint32_t> rest = words().subspan(header_words); !rest.empty();) {
    const uint32_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size())
      fail("the instruction at word {} is cut short", rest.data() - words_.data());
    add(rest.first(length));
    rest = rest.subspan(length);
  }
}

void Binary::add(std::span<const uint32_t> words) {
  Instruction instruction = {.op = static_cast<Op>(words[0] & spv::OpCodeMask), .operands = words.subspan(1)};
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.op, &has_result, &has_type);
  if (has_type) instruction.type = instruction[0];
  if (has_result) instruction.result = instruction[has_type ? 1 : 0];
  instruction.operands = instruction.from(size_t{has_type} + size_t{has_result});
  instructions_.push_back(instruction);
  if (has_result) {
    if (instruction.result >= definitions_.size()) fail("the id {} is above its bound", instruction.result);
    definitions_[instruction.result] = static_cast<uint32_t>(instructions_.size());
  }

  if (instruction.op == Op::OpDecorate) decorate({instruction[0]}, instruction.from(1));
  if (instruction.op == Op::OpMemberDecorate) decorate({instruction[0], instruction[1]}, instruction.from(2));
  if (instruction.op == Op::OpGroupDecorate) {
    for (const Id id : instruction.from(1)) groups_.emplace(Target{id}, instruction[0]);
  }
  for (size_t i = 1; instruction.op == Op::OpGroupMemberDecorate && i < instruction.operands.size(); i += 2) {
    groups_.emplace(Target{instruction[i], instruction[i + 1]}, instruction[0]);
  }
}

void Binary::decorate(Target target, std::span<const uint32_t> decoration) {
  if (decoration.empty()) fail("a decoration of %{} is cut short", target.id);
  decorations_[{target, static_cast<Decoration>(decoration[0])}] = decoration.size() > 1 ? decoration[1] : 0;
}

const Instruction& Binary::definition(Id id) const {
  if (id >= definitions_.size() || definitions_[id] == 0) fail("%{} is not defined", id);
  return instructions_[definitions_[id] - 1];
}

std::optional<uint32_t> Binary::find(Target target, Decoration decoration) const {
  auto found = decorations_.find({target, decoration});
  for (auto [group, end] = groups_.equal_range(target); group != end && found == decorations_.end(); ++group) {
    found = decorations_.find({{group->second}, decoration});
  }
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tessera::shader::spirv
