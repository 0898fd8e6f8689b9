specula_tests(render app_render)
