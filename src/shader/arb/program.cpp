#include "shader/arb/program.h"

#include <algorithm>
#include <bitset>

namespace tessera::shader::arb {
namespace {

static_assert(std::ranges::all_of(opcodes, [](const OpcodeInfo& row) { return &info(row.opcode) == &row; }));

bool is_texture_instruction(const Instruction& instruction) {
  return info(instruction.opcode).form == OpcodeInfo::lookup || instruction.opcode == Opcode::kil;
}

}  // namespace

uint32_t Program::texture_instruction_count() const {
  return std::ranges::count_if(instructions, is_texture_instruction);
}

// Indirections, as ARB_fragment_program counts them: a new phase begins where a lookup depends on the current one.
uint32_t Program::texture_indirection_count() const {
  uint32_t count = 1;
  std::bitset<limits::max_temporaries> written;
  std::bitset<limits::max_temporaries> used_by_arithmetic;
  for (const Instruction& instruction : instructions) {
    const Destination& destination = instruction.destination;
    const bool writes_temporary = destination.file == RegisterFile::temporary && destination.mask != 0;
    const auto is_temporary = [&](uint32_t source) {
      return instruction.sources[source].file == RegisterFile::temporary;
    };
    if (!is_texture_instruction(instruction)) {
      for (uint32_t source = 0; source < info(instruction.opcode).source_count; ++source) {
        if (is_temporary(source)) used_by_arithmetic.set(instruction.sources[source].index);
      }
      if (writes_temporary) used_by_arithmetic.set(destination.index);
    } else if ((is_temporary(0) && written[instruction.sources[0].index]) ||
               (writes_temporary && used_by_arithmetic[destination.index])) {
      ++count;
      written.reset();
      used_by_arithmetic.reset();
    }
    if (writes_temporary) written.set(destination.index);
  }
  return count;
}

}  // namespace tessera::shader::arb
