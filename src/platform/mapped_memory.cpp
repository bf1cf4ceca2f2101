#include "platform/mapped_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <utility>

namespace tessera::platform {
namespace {

// Unlike ftruncate, this finds out now if the memory is lacking, and not by a SIGBUS later.
bool reserve(int descriptor, size_t bytes) {
  int error = EINTR;
  while (error == EINTR) error = posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
  return error == 0;
}

}  // namespace

MemoryFile::MemoryFile(size_t bytes) : descriptor_(memfd_create("tessera-window", MFD_CLOEXEC)) {
  if (is_open() && !reserve(descriptor_, bytes)) close(release());
}

MemoryFile::~MemoryFile() {
  if (is_open()) close(descriptor_);
}

int MemoryFile::release() { return std::exchange(descriptor_, -1); }

void Unmap::operator()(std::byte* memory) const { munmap(memory, bytes); }

MappedMemory map_memory(size_t bytes, const MemoryFile* file) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS,
                      file ? file->descriptor() : -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte*>(memory), Unmap{bytes}};
}

}  // namespace tessera::platform
