# CPack runs this on the staged files. A package must not claim to run on a glibc that one of them cannot load with.
file(GLOB_RECURSE files "${CPACK_TEMPORARY_DIRECTORY}/*")
foreach(file IN LISTS files)
  execute_process(COMMAND readelf --version-info "${file}" OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "GLIBC_[0-9.]+" needs "${listing}")
  foreach(need IN LISTS needs)
    string(REPLACE GLIBC_ "" version ${need})
    if(version VERSION_GREATER CPACK_TESSERA_OLDEST_GLIBC)
      message(FATAL_ERROR "${file} needs glibc ${version}, but the packages promise ${CPACK_TESSERA_OLDEST_GLIBC}. "
                          "Make them on Debian 12, and call nothing newer (nm -D names the symbol).")
    endif()
  endforeach()
endforeach()
