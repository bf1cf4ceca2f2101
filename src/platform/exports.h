#pragma once

// All that libtessera.so exports: the C interface through which the fronts reach the driver.
#include <glvnd/libeglabi.h>

extern "C" [[gnu::visibility("default")]] EGLBoolean tessera_egl_main(uint32_t version, const __EGLapiExports* loader,
                                                                      __EGLvendorInfo* vendor,
                                                                      __EGLapiImports* imports);

// Of any OSMesa or GL function.
extern "C" [[gnu::visibility("default")]] void (*tessera_osmesa_proc_address(const char* name))();
