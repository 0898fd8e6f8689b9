specula_bench(reflect app_cli)
target_sources(bench_reflect PRIVATE ../simplify/subdivide.c)
target_include_directories(bench_reflect PRIVATE ..)
