// The static C++ runtime imports these two functions, which are newer than anything else that we need. With private
// ones, the binaries run on glibc 2.34.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/random.h>

#if __GLIBC_PREREQ(2, 35)

extern const ElfW(Ehdr) __ehdr_start;  // The linker's name for the start of this library or program.

typedef struct {
  ElfW(Addr) address;
  void* unwind_table;
} Search;

static int search_module(struct dl_phdr_info* module, size_t size, void* data) {
  (void)size;
  Search* search = data;
  bool holds_address = false;
  void* table = NULL;
  for (const ElfW(Phdr)* segment = module->dlpi_phdr; segment != module->dlpi_phdr + module->dlpi_phnum; ++segment) {
    const ElfW(Addr) start = module->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) holds_address = true;
    if (segment->p_type == PT_GNU_EH_FRAME) table = (void*)start;
  }
  if (holds_address) search->unwind_table = table;
  return holds_address;
}

// The unwinder reads only dlfo_eh_frame. Nearly every frame is our own, and finding those must not take the loader's
// lock, which a forked child may have inherited from another thread.
int _dl_find_object(void* address, struct dl_find_object* result) {
  Search search = {.address = (ElfW(Addr))address};
  struct dl_phdr_info own = {.dlpi_addr = __ehdr_start.e_type == ET_DYN ? (ElfW(Addr))(&__ehdr_start) : 0,
                             .dlpi_phdr = (const ElfW(Phdr)*)((const char*)&__ehdr_start + __ehdr_start.e_phoff),
                             .dlpi_phnum = __ehdr_start.e_phnum};
  if (!search_module(&own, sizeof own, &search)) dl_iterate_phdr(search_module, &search);
  *result = (struct dl_find_object){.dlfo_eh_frame = search.unwind_table};
  return search.unwind_table ? 0 : -1;
}

uint32_t arc4random(void) {
  uint32_t bits = 0;
  if (getrandom(&bits, sizeof bits, 0) != sizeof bits) abort();  // As glibc's does: it has no way to fail.
  return bits;
}

#endif
