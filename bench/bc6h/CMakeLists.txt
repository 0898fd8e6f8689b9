specula_bench(bc6h filter_support)
