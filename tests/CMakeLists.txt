pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# specula_tests(area libraries...) makes a program of each test_*.c in the current folder. The
# folder's other sources and its shaders become <area>_support, which each of them links.
function(specula_tests area)
  file(GLOB programs CONFIGURE_DEPENDS test_*.c)
  file(GLOB support CONFIGURE_DEPENDS *.c)
  list(FILTER support EXCLUDE REGEX "/test_[^/]*$")
  add_library(${area}_settings INTERFACE)
  target_include_directories(${area}_settings INTERFACE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${area}_settings INTERFACE _GNU_SOURCE)
  target_link_libraries(${area}_settings INTERFACE specula::specula PkgConfig::CMOCKA ${ARGN})
  set(libraries ${area}_settings)
  if(support)
    add_library(${area}_support STATIC ${support})
    target_link_libraries(${area}_support PUBLIC ${area}_settings)
    specula_shaders(${area}_support ${CMAKE_CURRENT_SOURCE_DIR})
    set(libraries ${area}_support)
  endif()
  foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    string(REPLACE test_ ${area}_ name ${name})
    add_executable(${name} ${program})
    target_link_libraries(${name} PRIVATE ${libraries})
    specula_test(${name} $<TARGET_FILE:${name}>)
  endforeach()
endfunction()

# specula_script_tests(area) makes a test of each test_*.py in the current folder.
function(specula_script_tests area)
  # Debian's Python modules belong to Debian's interpreter, which need not be the first on the path.
  find_program(SPECULA_PYTHON python3 HINTS /usr/bin REQUIRED)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ ${area}_ name ${name})
    specula_test(${name} ${SPECULA_PYTHON} -B ${script})
  endforeach()
endfunction()

# specula_test(name command...) runs on lavapipe under the validation layer. SPECULA names the command.
function(specula_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "SPECULA=${PROJECT_BINARY_DIR}/specula;SPECULA_VALIDATE=1;SPECULA_DEVICE=llvmpipe")
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area ${areas})
  get_filename_component(area ${area} DIRECTORY)
  add_subdirectory(${area})
endforeach()
