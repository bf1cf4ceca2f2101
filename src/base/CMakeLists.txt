tessera_add_layer(base)
find_package(Threads REQUIRED)
target_link_libraries(tessera_base PUBLIC Threads::Threads)
set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON) # It configures fmt for itself.
