cmake_minimum_required(VERSION 3.25)
project(Tessera VERSION 0.4.0 DESCRIPTION "OpenGL on the CPU" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installed one, so that programs find each other by the same relative paths.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A multiply and an add are never fused unasked: pixels must not depend on the instruction set.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
                    -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)

include(cmake/sanitizers.cmake)

# What libglvnd reads to find the driver, from the root of either tree.
set(TESSERA_MANIFEST share/glvnd/egl_vendor.d/60_tessera.json)

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

# FindZLIB takes this, also in a build folder that remembers the shared library.
find_library(TESSERA_STATIC_ZLIB libz.a REQUIRED)
set(ZLIB_LIBRARY_RELEASE ${TESSERA_STATIC_ZLIB})

# This may move the prefix, so it comes before every other install rule.
configure_file(packaging/system_prefix.cmake.in system_prefix.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/system_prefix.cmake ALL_COMPONENTS)
install(FILES LICENSE DESTINATION share/doc/tessera)

include(cmake/layers.cmake)
foreach(layer IN LISTS TESSERA_LAYERS)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(bench)

# The packages take libraries and licence notices from Debian's.
if(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(packaging)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
