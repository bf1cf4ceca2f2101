tessera_add_layer(base)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
target_link_libraries(tessera_base PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON) # It configures fmt for itself.

# Whatever is installed links this, and then needs nothing of its host but glibc.
add_library(old_glibc OBJECT old_glibc.c)
set_target_properties(old_glibc PROPERTIES C_VISIBILITY_PRESET hidden)
add_library(tessera_private_runtime INTERFACE)
target_sources(tessera_private_runtime INTERFACE $<TARGET_OBJECTS:old_glibc>)
target_link_options(tessera_private_runtime INTERFACE -static-libstdc++ -static-libgcc LINKER:--as-needed)
