find_program(SPECULA_PYTHON python3 HINTS /usr/bin REQUIRED)
specula_test(viewer_session ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
  ${SPECULA_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_session.py)
