specula_tests(vulkan test_host filter_support)

find_program(SPECULA_PYTHON python3 HINTS /usr/bin REQUIRED)
specula_test(vulkan_example_lines ${SPECULA_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/count_example.py
  ${PROJECT_SOURCE_DIR}/examples)
