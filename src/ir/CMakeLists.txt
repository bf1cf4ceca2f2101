tessera_add_layer(ir)
