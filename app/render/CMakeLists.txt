specula_module(render app_base m)
