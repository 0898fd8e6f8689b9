specula_tests(filter app_gpu)
