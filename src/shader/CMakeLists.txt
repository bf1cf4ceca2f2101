tessera_add_layer(shader)
get_target_property(sources tessera_shader SOURCES)
list(FILTER sources EXCLUDE REGEX /spirv/validator/)
set_target_properties(tessera_shader PROPERTIES SOURCES "${sources}")

# SPIRV-Tools, with a C++ runtime of its own. The driver opens it for the first SPIR-V shader.
find_package(SPIRV-Tools REQUIRED CONFIG)
add_library(spirv-validator MODULE spirv/validator/validator.cpp)
target_include_directories(spirv-validator PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spirv-validator PRIVATE SPIRV-Tools-static tessera_private_runtime)
target_link_options(spirv-validator PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/spirv/validator/exports.map)
set_target_properties(spirv-validator PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tessera)
add_dependencies(tessera_shader spirv-validator)
install(TARGETS spirv-validator DESTINATION libexec/tessera)
