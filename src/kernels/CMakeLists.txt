tessera_add_layer(kernels)
