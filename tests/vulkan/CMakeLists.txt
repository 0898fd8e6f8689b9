specula_tests(vulkan test_host filter_support)
