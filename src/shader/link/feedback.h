#pragma once

#include "shader/link/varyings.h"
#include "shader/link_log.h"
#include "shader/link_options.h"
#include "shader/linked_program.h"

namespace tessera::shader {

// Lays out the outputs that transform feedback captures from the last stage before the rasteriser, and gives each a
// slot.
void link_feedback(const Module& producer, const LinkOptions& options, VaryingSlots& slots, LinkedProgram& program,
                   LinkLog& log);

// Makes feedback capture the first `count` words of `logged_word` instead.
void link_vertex_log(uint32_t count, bool two_sided, VaryingSlots& slots, ir::FeedbackInterface& feedback);

}  // namespace tessera::shader
