tessera_add_layer(shader)
