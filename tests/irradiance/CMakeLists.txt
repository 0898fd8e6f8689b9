specula_tests(irradiance test_host)
specula_script_tests(irradiance)
target_compile_definitions(irradiance_changes PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
specula_shader(irradiance_light sample_points.hlsl sample_points_hlsl -D -S comp -e main)
