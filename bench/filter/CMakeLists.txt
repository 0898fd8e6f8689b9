specula_bench(filter filter_support)
