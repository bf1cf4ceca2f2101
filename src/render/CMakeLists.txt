tessera_add_layer(render)
