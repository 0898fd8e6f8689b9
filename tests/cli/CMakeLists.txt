# Debian's Python modules belong to Debian's interpreter, which need not be the first on the path.
find_program(SPECULA_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  specula_test(${name} ${SPECULA_PYTHON} -B ${script})
endforeach()
