#pragma once

#include <memory>
#include <span>

#include "shader/link_log.h"
#include "shader/link_options.h"
#include "shader/linked_program.h"

namespace tessera::shader {

// Null if the log has an error.
std::unique_ptr<const LinkedProgram> link(std::span<const Ref<const Module>> modules, const LinkOptions& options,
                                          LinkLog& log);

}  // namespace tessera::shader
