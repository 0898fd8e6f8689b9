# specula_bench(name libraries...) builds the current folder's sources and shaders as benchmarks/<name>.
function(specula_bench name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(bench_${name} ${sources})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(bench_${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(bench_${name} PRIVATE specula::specula ${ARGN})
  target_link_options(bench_${name} PRIVATE LINKER:--as-needed)
  specula_strict(bench_${name})
  specula_shaders(bench_${name} ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark ${benchmarks})
  get_filename_component(benchmark ${benchmark} DIRECTORY)
  add_subdirectory(${benchmark})
endforeach()
