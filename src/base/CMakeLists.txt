tessera_add_layer(base)
find_package(Threads REQUIRED)
target_link_libraries(tessera_base PUBLIC Threads::Threads)
