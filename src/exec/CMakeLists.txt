tessera_add_layer(exec)
