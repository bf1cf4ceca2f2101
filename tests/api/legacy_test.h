#pragma once

// Comes before gl_test.h, whose header of the core profile would hide the older commands.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>

#include "api/gl_test.h"

namespace tessera::test {

// Starts each test in a new compatibility context, with the default vertex array.
class LegacyTest : public GlTest {
 protected:
  LegacyTest() : GlTest({.width = target_size, .height = target_size, .api = Api::compatibility}) {
    glBindVertexArray(0);
  }
};

class Es1Test : public GlTest {
 protected:
  Es1Test() : GlTest({.api = Api::es1}) {}
};

}  // namespace tessera::test

// For the commands of extensions, which libOpenGL does not export: EXTENSION(glLockArraysEXT)(0, 4).
#define EXTENSION(command) reinterpret_cast<decltype(&command)>(eglGetProcAddress(#command))
