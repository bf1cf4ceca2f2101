find_package(CLI11 REQUIRED)

# Reading a command line needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB sources CONFIGURE_DEPENDS *.cpp scenes/*.cpp)
add_executable(tessera-bench ${sources})
target_include_directories(tessera-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tessera-bench PRIVATE tessera_kit CLI11::CLI11)

add_subdirectory(sweep)
