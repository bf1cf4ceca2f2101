#pragma once

#include <memory>
#include <span>

#include "shader/legacy/adaptation.h"
#include "shader/link_log.h"
#include "shader/link_options.h"
#include "shader/linked_program.h"

namespace tessera::shader {

// Null if the log has an error.
std::unique_ptr<const LinkedProgram> link(std::span<const Ref<const Module>> modules, const LinkOptions& options,
                                          LinkLog& log);

// The stages of separable programs, given in pipeline order, as one. Its words, slots and blocks are those of each
// group in turn.
std::unique_ptr<const LinkedProgram> join(std::vector<StageGroup> groups, LinkLog& log);

// Modules that take the place of a program's own stages, or of those that it lacks. A vertex stage here also does away
// with the program's tessellation and geometry stages, and its transform feedback.
struct Substitutes {
  Ref<const Module> vertex;
  Ref<const Module> fragment;
};

// A variant of a program, with the same layout of uniforms and the same numbers for its samplers and blocks.
std::unique_ptr<const LinkedProgram> relink(const LinkedProgram& program, const Substitutes& substitutes,
                                            const Adaptation& adaptation, LinkLog& log);

}  // namespace tessera::shader
