tessera_add_layer(platform)
