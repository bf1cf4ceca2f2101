#pragma once

#include "base/function_ref.h"
#include "ir/shader_ops.h"
#include "shader/spirv/declarations.h"

namespace tessera::shader {
class StageStorage;
}

// The instructions that need no pointer and no control flow.
namespace tessera::shader::spirv {

using ValueSource = FunctionRef<Values(Id)>;

// Arithmetic, with that of the extended sets, and composites. Fails for an opcode that it does not know.
// Modf and Frexp append what they store to their result.
Values compute(const Instruction& instruction, const Declarations& declarations, ValueSource value_of);

bool is_image_instruction(Op op);
Values compute_image_instruction(const Instruction& instruction, const Declarations& declarations, ValueSource value_of,
                                 const StageStorage& storage);

}  // namespace tessera::shader::spirv
