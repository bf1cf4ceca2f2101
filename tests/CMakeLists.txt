find_package(GTest REQUIRED)

# Tests gain little from optimisation, and GoogleTest's macros are slow to optimise.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(test_headers ${TESSERA_COMMON_HEADERS} <gmock/gmock.h>)

# unit/<layer>/ tests one layer through its headers, as the program <layer>_tests.
foreach(layer IN LISTS TESSERA_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_tests ${sources})
    target_include_directories(${layer}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${layer}_tests PRIVATE tessera_${layer} tessera_exec GTest::gmock GTest::gtest_main)
    target_precompile_headers(${layer}_tests PRIVATE ${test_headers})
    add_test(NAME ${layer} COMMAND ${layer}_tests)
  endif()
endforeach()
add_dependencies(exec_tests tessera-jit)
# The codecs and the shuffles of bytes are compiled once for each instruction set.
foreach(isa baseline avx2)
  add_test(NAME format_${isa} COMMAND format_tests)
  add_test(NAME render_${isa} COMMAND render_tests --gtest_filter=RowConverterTest.*)
  set_tests_properties(format_${isa} render_${isa} PROPERTIES ENVIRONMENT TESSERA_ISA=${isa})
endforeach()

add_subdirectory(fuzz)

# The contexts and helpers of every test that reaches the driver through libglvnd.
add_library(gl_test STATIC api/gl_test.cpp)
target_include_directories(gl_test PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gl_test PRIVATE TESSERA_MANIFEST="${TESSERA_MANIFEST}")
target_link_libraries(gl_test PUBLIC OpenGL::OpenGL OpenGL::EGL GTest::gmock)

# api/ tests the built driver through libglvnd, as programs use it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.cpp)
list(FILTER sources EXCLUDE REGEX "/gl_test.cpp$")
add_executable(api_tests ${sources})
target_compile_definitions(api_tests PRIVATE TESSERA_GL_XML="${TESSERA_GL_XML}")
target_link_libraries(api_tests PRIVATE gl_test GTest::gtest_main)
target_precompile_headers(api_tests PRIVATE ${test_headers})
add_dependencies(api_tests driver)
add_test(NAME api COMMAND api_tests)
foreach(executor interpreter jit)
  add_test(NAME api_${executor} COMMAND api_tests)
  set_tests_properties(api_${executor} PROPERTIES ENVIRONMENT TESSERA_EXECUTOR=${executor})
endforeach()
# The driver carries on without its compiler process, but a test that had to has failed.
set_tests_properties(api api_interpreter api_jit PROPERTIES FAIL_REGULAR_EXPRESSION "tessera: [^\n]*tessera-jit")

# random/ makes shaders and scenes from a seed.
add_library(random_shader STATIC random/random_shader.cpp)
target_include_directories(random_shader PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shader_tests PRIVATE random_shader)
target_link_libraries(api_tests PRIVATE random_shader)
add_executable(random_scenes random/random_scenes.cpp)
target_link_libraries(random_scenes PRIVATE random_shader gl_test)
add_dependencies(random_scenes driver)

# host/ and memory/ test the driver as a guest in a process that forks, changes its settings and runs out of memory.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
# localedef counts the categories that this locale leaves out as a failure, though it writes it.
execute_process(COMMAND localedef --quiet -c -i ${CMAKE_CURRENT_SOURCE_DIR}/host/comma.locale ${locales}/comma)
add_library(host_scene OBJECT host/scene.cpp)
target_compile_definitions(host_scene PUBLIC TESSERA_TEST_LOCALES="${locales}"
                                             TESSERA_SHARED_LLVM="${LLVM_DIR}/../../libLLVM.so")
target_link_libraries(host_scene PUBLIC gl_test GTest::gtest_main)
file(GLOB sources CONFIGURE_DEPENDS host/*_test.cpp)
add_executable(host_tests ${sources})
add_executable(memory_tests memory/memory_test.cpp memory/failing_malloc.cpp api/spirv_helpers.cpp)
foreach(name host memory)
  target_link_libraries(${name}_tests PRIVATE host_scene)
  add_dependencies(${name}_tests driver)
  add_test(NAME ${name} COMMAND ${name}_tests)
endforeach()

# The same must hold while the driver reports on itself.
add_test(NAME memory_traced COMMAND tessera_cli run --debug --stats --trace memory-trace.json
                                    $<TARGET_FILE:memory_tests> --gtest_filter=*InAScene*)
set_tests_properties(memory_traced PROPERTIES ENVIRONMENT TESSERA_TEST_FAILURES=40)

# osmesa/ is linked as OSMesa's users link: with no other GL library.
add_executable(osmesa_tests osmesa/osmesa_test.cpp)
target_link_libraries(osmesa_tests PRIVATE OSMesa GTest::gmock GTest::gtest_main)
add_dependencies(osmesa_tests driver)
add_test(NAME osmesa COMMAND osmesa_tests)

# wayland/ shows windows on a Weston that it starts itself.
find_package(PNG REQUIRED)
find_file(TESSERA_XDG_SHELL xdg-shell.xml PATHS /usr/share/wayland-protocols/stable/xdg-shell REQUIRED)
add_custom_command(
  OUTPUT xdg-shell.h xdg-shell.c
  COMMAND wayland-scanner client-header ${TESSERA_XDG_SHELL} xdg-shell.h
  COMMAND wayland-scanner private-code ${TESSERA_XDG_SHELL} xdg-shell.c)
add_executable(wayland_tests wayland/wayland_test.cpp wayland/weston.cpp xdg-shell.c xdg-shell.h)
target_include_directories(wayland_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wayland_tests PRIVATE gl_test wayland-client wayland-egl PNG::PNG GTest::gtest_main)
add_dependencies(wayland_tests driver)
add_test(NAME wayland COMMAND wayland_tests)

# x11/ tests GLX and EGL against X servers that it starts.
find_package(OpenGL REQUIRED COMPONENTS GLX)
find_package(X11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS x11/*.cpp)
add_executable(x11_tests ${sources})
target_link_libraries(x11_tests PRIVATE gl_test OpenGL::GLX X11::X11 X11::X11_xcb GTest::gtest_main)
add_dependencies(x11_tests driver)
add_test(NAME x11 COMMAND x11_tests)

# programs/ tests the built commands and libraries from outside.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS programs/*_test.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test.py" "\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TESSERA_BUILD=${PROJECT_BINARY_DIR})
endforeach()

# No test touches the user's disk cache, or is spared the compiler by it.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT TESSERA_CACHE_SIZE=0)
