#pragma once

#include <cstddef>
#include <cstdint>

// SPIRV-Tools lives in a library of its own, which the driver opens for the first SPIR-V shader. Inside the driver, its
// relocations and global constructors would slow every program's start.
extern "C" {

enum class TesseraSpirvVerdict : uint8_t { valid, invalid, out_of_memory };

// For an invalid module, `message` gets a terminated string of at most `message_size` bytes.
__attribute__((visibility("default"))) TesseraSpirvVerdict tessera_validate_spirv(const uint32_t* words, size_t count,
                                                                                  char* message, size_t message_size);
}
