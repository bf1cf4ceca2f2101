#include "base/check.h"

#include <cstdio>
#include <cstdlib>

namespace tessera {

void report_broken_invariant(const char* what, const char* file, int line) {
  std::fprintf(stderr, "tessera: internal error at %s:%d: %s\n", file, line, what);
  std::abort();
}

}  // namespace tessera
