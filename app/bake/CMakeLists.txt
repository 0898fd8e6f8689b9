specula_module(bake app_render app_scene app_image app_gpu app_base)
