specula_bench(render app_bake)
