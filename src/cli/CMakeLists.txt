find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS kit/*.cpp)
add_library(tessera_kit STATIC ${sources})
target_include_directories(tessera_kit PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tessera_kit PUBLIC OpenGL::OpenGL OpenGL::EGL fmt::fmt glm::glm PRIVATE PNG::PNG)

# Reading a command line needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB sources CONFIGURE_DEPENDS *.cpp demo/*.cpp)
add_executable(tessera_cli ${sources})
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_link_libraries(tessera_cli PRIVATE tessera_kit tessera_base CLI11::CLI11)
target_compile_definitions(tessera_cli PRIVATE TESSERA_VERSION="${PROJECT_VERSION}"
                                               TESSERA_MANIFEST="${TESSERA_MANIFEST}")
add_dependencies(tessera_cli driver)
install(TARGETS tessera_cli RUNTIME DESTINATION bin)
