tessera_add_layer(format)
