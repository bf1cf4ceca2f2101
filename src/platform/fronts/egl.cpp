// libEGL_tessera.so.0: the library that libglvnd loads.
#include "platform/exports.h"

extern "C" [[gnu::visibility("default")]] EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports* loader,
                                                                __EGLvendorInfo* vendor, __EGLapiImports* imports) {
  return tessera_egl_main(version, loader, vendor, imports);
}
