specula_tests(survey app_survey)
find_program(SPECULA_PYTHON python3 HINTS /usr/bin REQUIRED)
specula_test(survey_command ${SPECULA_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py)
