specula_bench(cull test_host)
