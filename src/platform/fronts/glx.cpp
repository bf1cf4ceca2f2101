// libGLX_tessera.so.0: the library that libglvnd loads.
#include "platform/glx/exports.h"

extern "C" [[gnu::visibility("default")]] Bool __glx_Main(uint32_t version, const __GLXapiExports* exports,
                                                          __GLXvendorInfo* vendor, __GLXapiImports* imports) {
  return tessera_glx_main(version, exports, vendor, imports);
}
