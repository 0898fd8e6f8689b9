specula_bench(update test_host)
