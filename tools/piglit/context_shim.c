// Preloaded into a piglit test, where it stands between main() and piglit's framework. Only a test's own code knows
// which contexts it can run in.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

// The first members of piglit_gl_test_config: the least version of each API that the test accepts, or zero.
struct Versions {
  int es, core, compatibility;
};

void piglit_gl_test_run(int argc, char** argv, struct Versions* versions) {
  if (getenv("SHIM_REPORT")) {
    printf("versions %d %d\n", versions->core, versions->compatibility);
    exit(0);
  }
  *versions = (struct Versions){.core = 31};
  void (*run)(int, char**, struct Versions*) = dlsym(RTLD_NEXT, "piglit_gl_test_run");
  run(argc, argv, versions);
}
