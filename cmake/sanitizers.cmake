set(TESSERA_SANITIZE "" CACHE STRING "address (with UndefinedBehaviorSanitizer and the fuzzers), thread, or empty")

if(TESSERA_SANITIZE STREQUAL address)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_compile_options(-fno-sanitize=function) # It looks for a type tag before each function, and kernels have none.
  add_link_options(-fsanitize=address,undefined)
elseif(TESSERA_SANITIZE STREQUAL thread)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(TESSERA_SANITIZE)
  message(FATAL_ERROR "TESSERA_SANITIZE is '${TESSERA_SANITIZE}', but must be address, thread or empty")
endif()

if(TESSERA_SANITIZE)
  string(REPLACE -O2 "-O1 -gline-tables-only" CMAKE_CXX_FLAGS_RELEASE ${CMAKE_CXX_FLAGS_RELEASE})
endif()
