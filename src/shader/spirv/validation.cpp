#include "shader/spirv/validation.h"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <memory>
#include <new>
#include <vector>

#include "base/installation.h"
#include "base/spare_memory.h"
#include "shader/source_limits.h"
#include "shader/spirv/validator/interface.h"

namespace tessera::shader::spirv {
namespace {

using Validator = decltype(&tessera_validate_spirv);

Validator open_validator() {
  void* library = dlopen(installed_path("libexec/tessera/spirv-validator.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library ? dlsym(library, "tessera_validate_spirv") : nullptr;
  if (!function) fail("the validator of SPIR-V cannot be loaded: {}", dlerror());
  return reinterpret_cast<Validator>(function);
}

// The types that an instruction builds its own from.
std::span<const Id> parts_of(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
    case Op::OpTypeImage:
    case Op::OpTypeSampledImage:
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray: return instruction.operands.first(std::min<size_t>(instruction.operands.size(), 1));
    case Op::OpTypePointer: return instruction.from(1);
    case Op::OpTypeStruct:
    case Op::OpTypeFunction: return instruction.operands;
    default: return {};
  }
}

// SPIRV-Tools walks types by recursion, and remembers nothing. A long chain of them would overflow the stack, and a few
// that each hold the last one twice would take for ever.
void check_types(const Binary& binary) {
  constexpr uint32_t wrappers = 4;  // A function that takes a pointer to nested arrays of matrices of vectors.
  struct Extent {
    uint32_t depth = 0;
    uint32_t members = 0;  // With those of the structures inside.
    bool is_function = false;
  };
  std::map<Id, Extent> extents;
  for (const Instruction& instruction : binary.instructions()) {
    const std::span<const Id> parts = parts_of(instruction);
    if (parts.empty()) continue;
    Extent whole = {.is_function = instruction.op == Op::OpTypeFunction};
    for (const Id id : parts) {
      const Extent& part = extents[id];
      if (part.is_function) fail("the type %{} holds a function", instruction.result);
      whole.depth = std::max(whole.depth, part.depth + 1);
      if (!whole.is_function) whole.members += part.members + (instruction.op == Op::OpTypeStruct ? 1 : 0);
    }
    if (whole.depth > max_nesting + wrappers) fail("a type is nested deeper than the limit of {}", max_nesting);
    if (whole.members > max_structure_members)
      fail("a structure passes the limit of {} members", max_structure_members);
    extents[instruction.result] = whole;
  }
}

// Older versions of glslang put a Stream decoration on the type of a block as well as on its variable. That is invalid,
// but harmless: only the variable's is read.
std::vector<uint32_t> without_streams_of_types(const Binary& binary) {
  std::vector<uint32_t> words;
  const uint32_t* next = binary.words().data();
  for (const Instruction& instruction : binary.instructions()) {
    if (instruction.op != Op::OpDecorate || static_cast<Decoration>(instruction[1]) != Decoration::Stream ||
        binary.definition(instruction[0]).op != Op::OpTypeStruct) {
      continue;
    }
    words.insert(words.end(), next, instruction.operands.data() - 1);
    next = std::to_address(instruction.operands.end());
  }
  words.insert(words.end(), next, std::to_address(binary.words().end()));
  return words;
}

}  // namespace

void validate(const Binary& binary) {
  check_types(binary);
  require_spare_memory(size_t{8} << 20);  // Enough to load the validator.
  const std::vector<uint32_t> words = without_streams_of_types(binary);
  static const Validator validator = open_validator();
  char message[1024] = "";
  const TesseraSpirvVerdict verdict = validator(words.data(), words.size(), message, sizeof message);
  if (verdict == TesseraSpirvVerdict::out_of_memory) throw std::bad_alloc();
  if (verdict == TesseraSpirvVerdict::invalid) fail("the module is not valid: {}", message);
}

}  // namespace tessera::shader::spirv
