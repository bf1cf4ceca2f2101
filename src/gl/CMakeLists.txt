tessera_add_layer(gl)
