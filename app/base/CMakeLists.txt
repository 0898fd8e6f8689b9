specula_module(base)
