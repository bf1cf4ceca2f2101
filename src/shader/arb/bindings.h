#pragma once

// The names by which a program refers to attributes, results and state (ARB_vertex_program, 2.14.3).

#include <vector>

#include "shader/arb/program.h"
#include "shader/arb/scanner.h"

namespace tessera::shader::arb {

// After "vertex" or "fragment".
Port parse_attribute(Scanner& scanner, ir::Stage stage);
// After "result".
Port parse_result(Scanner& scanner, const Program& program);

// Only an array's initialiser may name several parameters at once.
enum class Extent : bool { single, multiple };
bool starts_parameter(const Scanner& scanner);
void parse_parameters(Scanner& scanner, ir::Stage stage, Extent extent, std::vector<Parameter>& parameters);

}  // namespace tessera::shader::arb
