#pragma once

// How libGLX_tessera.so.0 reaches the driver.
#include <glvnd/libglxabi.h>

extern "C" [[gnu::visibility("default")]] Bool tessera_glx_main(uint32_t version, const __GLXapiExports* exports,
                                                                __GLXvendorInfo* vendor, __GLXapiImports* imports);
