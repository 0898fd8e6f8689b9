specula_tests(lookup test_host)
specula_shader(lookup_bounds sample_bounds.comp sample_bounds.comp)
specula_shader(lookup_variants ask.comp ask_own.comp -DOWN_BINDINGS -DOWN_LISTS)
specula_shader(lookup_variants ask.hlsl ask_hlsl -D -S comp -e main)
