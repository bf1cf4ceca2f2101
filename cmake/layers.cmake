# The layers, lowest first, and what each may use directly. A layer may also use what those use.
set(TESSERA_LAYERS base format ir jit exec kernels render shader gl platform cli)
set(TESSERA_USES_base "")
set(TESSERA_USES_format base)
set(TESSERA_USES_ir base)
set(TESSERA_USES_jit ir)
set(TESSERA_USES_exec ir)
set(TESSERA_USES_kernels ir format)
set(TESSERA_USES_render kernels exec)
set(TESSERA_USES_shader exec)
set(TESSERA_USES_gl shader render)
set(TESSERA_USES_platform gl)
set(TESSERA_USES_cli base)

# Parsing these is more than half of the time that a typical file takes to compile.
set(TESSERA_COMMON_HEADERS <algorithm> <array> <atomic> <cmath> <map> <memory> <mutex> <optional> <span> <string>
                           <unordered_map> <variant> <vector>)

# Makes the static library tessera_<layer> from every source file in the calling folder.
function(tessera_add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(tessera_${layer} STATIC ${sources})
  target_include_directories(tessera_${layer} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM TESSERA_USES_${layer} PREPEND tessera_ OUTPUT_VARIABLE uses)
  target_link_libraries(tessera_${layer} PUBLIC ${uses})
  target_precompile_headers(tessera_${layer} PRIVATE ${TESSERA_COMMON_HEADERS} <fmt/core.h>)
endfunction()
