# CPack runs this with the installed tree staged as tessera_gl/.
set(staging "${CPACK_TEMPORARY_DIRECTORY}")
set(sources "${CMAKE_CURRENT_LIST_DIR}/wheel")
string(REPLACE . _ glibc ${CPACK_TESSERA_OLDEST_GLIBC})
set(tag py3-none-manylinux_${glibc}_${CPACK_TESSERA_PROCESSOR})
set(name tessera_gl-${CPACK_PACKAGE_VERSION})

# A wheel holds no symbolic links. With an alias in the place of this one, programs cannot be built against it.
set(tree "${staging}/tessera_gl")
file(REMOVE_RECURSE "${tree}/lib/libOSMesa.so" "${tree}/lib/pkgconfig" "${tree}/include")
file(COPY_FILE "${tree}/lib/libOSMesa_tessera.so" "${tree}/lib/libOSMesa.so")

file(COPY "${sources}/" DESTINATION "${staging}" FILES_MATCHING PATTERN *.py PATTERN py.typed
     PATTERN __pycache__ EXCLUDE PATTERN dist-info EXCLUDE)
foreach(file METADATA WHEEL entry_points.txt)
  configure_file("${sources}/dist-info/${file}" "${staging}/${name}.dist-info/${file}")
endforeach()

# Debian's python3-wheel is for Debian's Python, which may not be the first on the PATH.
execute_process(COMMAND /usr/bin/python3 -m wheel pack "${staging}" --dest-dir "${CPACK_TOPLEVEL_DIRECTORY}"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
set(CPACK_EXTERNAL_BUILT_PACKAGES "${CPACK_TOPLEVEL_DIRECTORY}/${name}-${tag}.whl")
