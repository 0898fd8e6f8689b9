# A small host for tests and benchmarks: link test_host and include "host/host.h".
add_library(test_host STATIC camera.c clusters.c heap.c host.c)
target_include_directories(test_host PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_host PUBLIC app_gpu)
specula_strict(test_host)
specula_shader(test_host cast.comp cast.comp)
specula_shader(test_host cast.comp cast_lit.comp -DLIT)
