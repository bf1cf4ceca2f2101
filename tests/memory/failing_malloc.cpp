#include "memory/failing_malloc.h"

#include <link.h>

#include <atomic>
#include <cstddef>
#include <span>
#include <string_view>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void* __libc_malloc(size_t size);
extern "C" void* __libc_calloc(size_t count, size_t size);
extern "C" void* __libc_realloc(void* memory, size_t size);
extern "C" void* __libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

namespace tessera::test {
namespace {

std::atomic<uintptr_t> driver_start, driver_end;
std::atomic<int64_t> count, first_failure, failure_count;

int find_driver(dl_phdr_info* library, size_t, void*) {
  if (!std::string_view(library->dlpi_name).ends_with("/libtessera.so")) return 0;
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X)) continue;
    driver_start = library->dlpi_addr + segment.p_vaddr;
    driver_end = driver_start + segment.p_memsz;
  }
  return 1;
}

bool is_refused(const void* caller) {
  const auto address = reinterpret_cast<uintptr_t>(caller);
  if (address < driver_start || address >= driver_end) return false;
  const int64_t place = count++ - first_failure;
  return place >= 0 && place < failure_count;
}

}  // namespace

void fail_allocations(int64_t successes, int64_t failures) {
  dl_iterate_phdr(find_driver, nullptr);
  failure_count = 0;
  count = 0;
  first_failure = successes;
  failure_count = failures;
}

int64_t allocation_count() { return count; }

}  // namespace tessera::test

using tessera::test::is_refused;

extern "C" [[gnu::visibility("default")]] void* malloc(size_t size) noexcept {
  return is_refused(__builtin_return_address(0)) ? nullptr : __libc_malloc(size);
}
extern "C" [[gnu::visibility("default")]] void* calloc(size_t count, size_t size) noexcept {
  return is_refused(__builtin_return_address(0)) ? nullptr : __libc_calloc(count, size);
}
extern "C" [[gnu::visibility("default")]] void* realloc(void* memory, size_t size) noexcept {
  return is_refused(__builtin_return_address(0)) ? nullptr : __libc_realloc(memory, size);
}
extern "C" [[gnu::visibility("default")]] void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return is_refused(__builtin_return_address(0)) ? nullptr : __libc_memalign(alignment, size);
}
