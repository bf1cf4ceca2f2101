// A function as a run of variable-length numbers, seven bits to a byte: the count of instructions; for each its op,
// type, flags, immediate, operand count, and the distance back to each operand; and then the data as it is.

#include "ir/function.h"
#include "ir/passes.h"

namespace tessera::ir {
namespace {

void write_number(std::vector<uint8_t>& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes.push_back(number | 0x80);
  bytes.push_back(number);
}

class Reader {
 public:
  explicit Reader(std::span<const uint8_t> bytes) : rest_(bytes) {}

  // Gives zero, and fails, if the bytes run out or the number is above `highest`.
  uint64_t number(uint64_t highest) {
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const uint64_t byte = rest_.front();
      rest_ = rest_.subspan(1);
      value |= (byte & 0x7f) << shift;
      if (value > highest) break;
      if (byte < 0x80) return value;
    }
    has_failed_ = true;
    return 0;
  }
  template <class Enum>
  Enum enumerator() {
    return static_cast<Enum>(number(static_cast<uint64_t>(Enum::count) - 1));
  }

  bool has_failed() const { return has_failed_; }
  std::span<const uint8_t> rest() const { return rest_; }

 private:
  std::span<const uint8_t> rest_;
  bool has_failed_ = false;
};

}  // namespace

std::vector<uint8_t> serialise(const Function& function) {
  std::vector<uint8_t> bytes;
  bytes.reserve(8 * function.size() + function.data.size());
  write_number(bytes, function.size());
  for (ValueId id = 0; id < function.size(); ++id) {
    const Instruction& instruction = function[id];
    write_number(bytes, static_cast<uint64_t>(instruction.op));
    write_number(bytes, static_cast<uint64_t>(instruction.type));
    write_number(bytes, instruction.flags);
    write_number(bytes, instruction.immediate);
    write_number(bytes, instruction.operand_count);
    for (const ValueId operand : function.operands(id)) write_number(bytes, id - operand);
  }
  bytes.insert(bytes.end(), function.data.begin(), function.data.end());
  return bytes;
}

bool deserialise(std::span<const uint8_t> bytes, Function& function) {
  function = {};
  Reader reader(bytes);
  const uint64_t size = reader.number(bytes.size());
  for (ValueId id = 0; id < size && !reader.has_failed(); ++id) {
    Instruction instruction;
    instruction.op = reader.enumerator<Op>();
    instruction.type = reader.enumerator<Type>();
    instruction.flags = reader.number(UINT8_MAX);
    instruction.immediate = reader.number(UINT64_MAX);
    OperandList operands;
    for (uint64_t left = reader.number(max_operands); left > 0; --left) operands.push_back(id - reader.number(id));
    function.append(instruction, operands);
  }
  function.data.assign(reader.rest().begin(), reader.rest().end());
  return !reader.has_failed() && verify(function).empty();
}

}  // namespace tessera::ir
