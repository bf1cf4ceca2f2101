tessera_add_layer(format)

# The driver opens astcenc at the first ASTC texture, by the name that goes with the header it was built against.
find_library(ASTCENC_LIBRARY astcenc REQUIRED)
file(READ_SYMLINK ${ASTCENC_LIBRARY} astcenc_soname)
set_source_files_properties(codecs/astc.cpp PROPERTIES COMPILE_DEFINITIONS TESSERA_ASTCENC_SONAME="${astcenc_soname}")
