#pragma once

// What the generated entry points are made of.
#include <cstdint>

#include "gl/command_mode.h"
#include "gl/types.h"

namespace tessera::gl {

// The first version that has a command: a byte for each Api, the first lowest.
using Gate = uint32_t;

Context* current_context();
void set_current_context(Context* context);

struct Entry {
  Context* context;  // Null if the thread has none, or if the command may not run now, which raises an error.
  bool records;      // The command goes into a display list, rather than being run.
};

// Begins a command. Of the context's modes, only those that are `heeded` have any effect on it.
Entry enter(const char* command, Gate gate, CommandMode heeded) noexcept;

// Turns the exception being handled into a GL error.
void report_exception(Context& context) noexcept;

// Generated: the address of an implemented command.
void* entry_point(unsigned index);

}  // namespace tessera::gl
