specula_bench(reflect app_cli)
target_sources(bench_reflect PRIVATE ../moving/crowd.c ../simplify/subdivide.c)
target_include_directories(bench_reflect PRIVATE ..)
