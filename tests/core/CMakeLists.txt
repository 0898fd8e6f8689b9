specula_tests(core)

# A locale whose radix is a comma, to show that files do not depend on it.
add_custom_command(OUTPUT comma/LC_NUMERIC
  COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma VERBATIM)
target_sources(core_files PRIVATE comma/LC_NUMERIC)
target_compile_definitions(core_files PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
