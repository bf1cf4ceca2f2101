#pragma once

#include <cstdint>
#include <vector>

#include "shader/module.h"

namespace tessera::shader::glsl {

struct Expression;
struct Linkage;

// Emits a whole stage, with every call inlined. Fails if that passes a limit.
void lower_stage(const Linkage& linkage, ir::Builder& builder, StageStorage& storage);

// The bits of each component of a constant expression. It is lowered like any other, and the IR builder folds it.
// `work` is a running total for the shader, which is limited like a stage's size.
std::vector<uint64_t> evaluate_constant(const Expression& expression, size_t& work);

}  // namespace tessera::shader::glsl
