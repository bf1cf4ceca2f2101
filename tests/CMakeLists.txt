find_package(GTest REQUIRED)

# Tests gain little from optimisation, and GoogleTest's macros are slow to optimise.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# unit/<layer>/ tests one layer through its headers, as the program <layer>_tests.
foreach(layer IN LISTS TESSERA_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_tests ${sources})
    target_include_directories(${layer}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${layer}_tests PRIVATE tessera_${layer} tessera_exec GTest::gmock GTest::gtest_main)
    add_test(NAME ${layer} COMMAND ${layer}_tests)
  endif()
endforeach()
add_dependencies(exec_tests tessera-jit)

# api/ tests the built driver through libglvnd, as programs use it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.cpp)
add_executable(api_tests ${sources})
target_include_directories(api_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(api_tests PRIVATE TESSERA_MANIFEST="${TESSERA_MANIFEST}" TESSERA_GL_XML="${TESSERA_GL_XML}")
target_link_libraries(api_tests PRIVATE OpenGL::OpenGL OpenGL::EGL GTest::gmock GTest::gtest_main)
add_dependencies(api_tests driver)
add_test(NAME api COMMAND api_tests)
foreach(executor interpreter jit)
  add_test(NAME api_${executor} COMMAND api_tests)
  set_tests_properties(api_${executor} PROPERTIES ENVIRONMENT TESSERA_EXECUTOR=${executor})
endforeach()

# The driver carries on without its compiler process, but a test that had to has failed.
set_tests_properties(api api_interpreter api_jit PROPERTIES FAIL_REGULAR_EXPRESSION "tessera: [^\n]*tessera-jit")

# programs/ tests the built commands and libraries from outside.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS programs/*_test.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test.py" "\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TESSERA_BUILD=${PROJECT_BINARY_DIR})
endforeach()
