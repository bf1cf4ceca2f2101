#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/settings.h"

// What the driver and tessera-jit say to each other over their socket: a request, then its result, and so on.
namespace tessera::ir {

class Function;

struct CompileOptions {
  Isa isa = Isa::baseline;
  uint8_t vectors_per_batch = 0;  // 1, 2 or 4. Zero leaves the choice to the compiler.
};

struct CompileRequest {
  CompileOptions header;
  std::vector<uint8_t> bytes;  // A serialised kernel.
};

enum class CompileStatus : uint64_t {
  failed,
  compiled,
  declined,  // The kernel is sound, but is better left to the interpreter.
};

struct CompileResult {
  static CompileResult failure(std::string_view reason) { return {.bytes = {reason.begin(), reason.end()}}; }

  struct Header {
    CompileStatus status = CompileStatus::failed;
    uint64_t entry = 0;  // The offset of void kernel(const void* arguments, uint32_t count, std::byte* scratch).
    uint64_t scratch_size = 0;
    uint64_t stack_size = 0;
  } header;
  std::vector<uint8_t> bytes;  // Code and constants that run at any page-aligned address, or the reason for failure.
};

// All four return false once the other side has gone. None raises SIGPIPE.
bool send(int socket, const CompileRequest& request);
bool send(int socket, const CompileResult& result);
bool receive(int socket, CompileRequest& request);
bool receive(int socket, CompileResult& result);

}  // namespace tessera::ir
