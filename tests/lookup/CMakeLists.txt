specula_tests(lookup test_host)
