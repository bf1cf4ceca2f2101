// Preloaded into a piglit test, where it takes the place of piglit's framework. Only a test's own code knows which
// contexts it can run in.
#include <stdio.h>
#include <stdlib.h>

// The first members of piglit_gl_test_config: the least version of each API that the test accepts, or zero.
struct Versions {
  int es, core;
};

void piglit_gl_test_run(int argc, char** argv, const struct Versions* versions) {
  printf("core version %d\n", versions->core);
  exit(0);
}
