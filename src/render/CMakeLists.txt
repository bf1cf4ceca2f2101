tessera_add_layer(render)
find_file(TESSERA_STB_IMAGE_WRITE stb/stb_image_write.h REQUIRED)
