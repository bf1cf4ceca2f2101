# The Debian packages whose code is in ours: linked statically, included as headers, generated from, or bundled.
set(packages
    khronos-api libastcenc-dev libcli11-dev libfmt-dev libglm-dev libglvnd-dev libhwy-dev libpng-dev libstb-dev
    libstdc++6 libwayland-dev libxxhash-dev libzstd-dev llvm-19-dev nlohmann-json3-dev spirv-headers
    spirv-tools zlib1g-dev)
set(folder share/doc/tessera/third-party)
foreach(package IN LISTS packages)
  string(REGEX REPLACE -dev$ "" name ${package})
  install(FILES /usr/share/doc/${package}/copyright RENAME ${name}.txt DESTINATION ${folder}
          COMPONENT bundle EXCLUDE_FROM_ALL)
endforeach()

# Debian's notices refer to these for the full texts.
install(DIRECTORY /usr/share/common-licenses DESTINATION ${folder} COMPONENT bundle EXCLUDE_FROM_ALL
        REGEX "/(GFDL|GPL|LGPL)$" EXCLUDE) # These three are symbolic links.
