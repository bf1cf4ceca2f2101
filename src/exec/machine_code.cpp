#include "exec/machine_code.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <system_error>

#include "base/arithmetic.h"
#include "ir/compiler_protocol.h"

namespace tessera::exec {
namespace {

// The host's threads may have small stacks, so a kernel that spills more than this gets a stack in its scratch memory.
constexpr size_t largest_borrowed_frame = 16 << 10;
constexpr size_t room_for_signal_handlers = 256 << 10;

// Calls entry(arguments, count, scratch) with the stack pointer at `stack_top`.
extern "C" void tessera_call_on_stack(const void* arguments, uint32_t count, std::byte* scratch,
                                      MachineCode::Entry entry, std::byte* stack_top);
asm(".pushsection .text\n"
    ".p2align 4\n"
    ".globl tessera_call_on_stack\n"
    ".hidden tessera_call_on_stack\n"
    "tessera_call_on_stack:\n"
#ifdef __x86_64__
    "  push %rbp\n"
    "  mov %rsp, %rbp\n"
    "  mov %r8, %rsp\n"
    "  call *%rcx\n"
    "  leave\n"
    "  ret\n"
#else
    "  stp x29, x30, [sp, -16]!\n"
    "  mov x29, sp\n"
    "  mov sp, x4\n"
    "  blr x3\n"
    "  mov sp, x29\n"
    "  ldp x29, x30, [sp], 16\n"
    "  ret\n"
#endif
    ".popsection");

// perf looks in this file for the names of generated code.
void add_to_perf_map(const void* start, size_t size, std::string_view name) {
  const int file = open(fmt::format("/tmp/perf-{}.map", getpid()).c_str(),
                        O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (file < 0) return;
  dprintf(file, "%s", fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(start), size, name).c_str());
  close(file);
}

}  // namespace

MachineCode::MachineCode(const ir::CompileResult& compiled, std::string_view name)
    : pages_(mmap(nullptr, compiled.bytes.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      size_(compiled.bytes.size()),
      array_size_(compiled.header.scratch_size) {
  if (pages_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map machine code");
  char* const start = static_cast<char*>(pages_);
  std::memcpy(start, compiled.bytes.data(), size_);
  if (mprotect(pages_, size_, PROT_READ | PROT_EXEC) != 0) {
    const int error = errno;
    munmap(pages_, size_);
    throw std::system_error(error, std::generic_category(), "cannot make memory executable");
  }
  __builtin___clear_cache(start, start + size_);
  entry_ = reinterpret_cast<Entry>(start + compiled.header.entry);
  if (compiled.header.stack_size > largest_borrowed_frame) {
    own_stack_size_ = round_up(compiled.header.stack_size, 64) + room_for_signal_handlers;
  }
  if (settings().perf_map) add_to_perf_map(pages_, size_, name);
}

MachineCode::~MachineCode() { munmap(pages_, size_); }

void MachineCode::run(const void* arguments, uint32_t count, std::byte* scratch) const {
  if (own_stack_size_ == 0) return entry_(arguments, count, scratch);
  tessera_call_on_stack(arguments, count, scratch, entry_, scratch + scratch_size());
}

}  // namespace tessera::exec
