find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "tessera-jit needs LLVM 19 or later, but ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION}")
endif()
get_target_property(support_libraries LLVMSupport INTERFACE_LINK_LIBRARIES)
list(TRANSFORM support_libraries REPLACE libzstd_shared libzstd_static)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${support_libraries}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera-jit ${sources})
target_include_directories(tessera-jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
llvm_map_components_to_libnames(llvm_libraries native runtimedyld)
target_link_libraries(tessera-jit PRIVATE tessera_ir tessera_private_runtime ${llvm_libraries})

# LLVM is linked in at a fixed address, so that starting takes no symbol look-ups and no relocation.
target_link_options(tessera-jit PRIVATE -no-pie)
# The disk cache tells builds apart by this.
target_link_options(tessera-jit PRIVATE LINKER:--build-id)
set_target_properties(tessera-jit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tessera)
install(TARGETS tessera-jit DESTINATION libexec/tessera)
