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
