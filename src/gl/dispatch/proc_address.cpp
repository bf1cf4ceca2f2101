#include <cstdint>
#include <iterator>
#include <string_view>

#include "gl/context.h"
#include "gl/dispatch/entry.h"
#include "gl/window_system.h"

// A command that the driver lacks must still say its own name, so each has a stub that passes its number on. Written in
// C++, thousands of them would be slow to compile, and the table of their addresses slow to load.
#ifdef __x86_64__
#define TESSERA_STUB "endbr64; mov $command_number, %edi; jmp tessera_missing_command"
#else
#define TESSERA_STUB "hint 34; mov w0, #command_number; b tessera_missing_command"
#endif
asm(".pushsection .text.tessera_stubs, \"ax\", %progbits\n"
    ".balign 16\n"
    "tessera_stubs:\n"
    ".set command_number, 0\n"
    ".rept 4096\n" TESSERA_STUB
    "\n"
    ".balign 16\n"
    ".set command_number, command_number + 1\n"
    ".endr\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] char tessera_stubs[];

namespace tessera::gl {

// `entry_point(folder, entry)`: the address of an implemented command.
#include "gl/generated/entry_point.inc"

namespace {

constexpr size_t stub_size = 16;
constexpr size_t stub_count = 4096;

struct Command {
  uint32_t name_offset;
  uint16_t folder;  // For the generated entry_point().
  uint16_t entry;
};
constexpr uint16_t no_entry = 0xffff;
constexpr uint16_t empty_slot = 0xffff;

// `commands`, their names, and `command_slots`: a hash table of indices into `commands`, with linear probing.
#include "gl/generated/command_names.inc"
static_assert(std::size(commands) <= stub_count);

// Must agree with name_hash in generator/generate.py.
uint32_t name_hash(std::string_view name) {
  uint32_t hash = 0;
  for (const char letter : name) hash = hash * 33 + static_cast<uint8_t>(letter);
  return hash;
}

}  // namespace

// The zero is the result of commands that have one.
extern "C" [[gnu::used]] uint64_t tessera_missing_command(uint32_t number) {
  if (Context* context = enter(command_name_pool + commands[number].name_offset, every_api, {}).context) {
    context->raise(GL_INVALID_OPERATION, "Tessera does not implement this command");
  }
  leave();
  return 0;
}

void* get_proc_address(const char* name) {
  const std::string_view wanted = name;
  for (uint32_t slot = name_hash(wanted);; ++slot) {
    const uint16_t number = command_slots[slot % std::size(command_slots)];
    if (number == empty_slot) return nullptr;
    const Command& command = commands[number];
    if (wanted != command_name_pool + command.name_offset) continue;
    return command.entry == no_entry ? tessera_stubs + number * stub_size : entry_point(command.folder, command.entry);
  }
}

}  // namespace tessera::gl
