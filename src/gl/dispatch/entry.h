#pragma once

// What the generated entry points are made of.
#include <array>
#include <cstdint>

#include "gl/types.h"

namespace tessera::gl {

// For each Api, the first version that has a command.
using Gate = std::array<uint8_t, 3>;

Context* current_context();
void set_current_context(Context* context);

// The context to run a command in. Null if the thread has none, or if it lacks the command, which raises an error.
Context* enter(const char* command, Gate gate) noexcept;

// Turns the exception being handled into a GL error.
void report_exception(Context& context) noexcept;

// Generated: the address of an implemented command.
void* entry_point(unsigned index);

}  // namespace tessera::gl
