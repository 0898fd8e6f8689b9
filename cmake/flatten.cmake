# Writes SOURCE to OUTPUT with its includes in place, for OpenGL, whose GLSL has no #include.
function(flatten path result)
  file(READ ${path} text)
  get_filename_component(folder ${path} DIRECTORY)
  while(text MATCHES "\n#include \"([^\"]+)\"")
    set(line "${CMAKE_MATCH_0}")
    flatten(${folder}/${CMAKE_MATCH_1} included)
    string(REPLACE "${line}" "\n${included}" text "${text}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

flatten(${SOURCE} text)
# Only C takes this branch of layout.h, but some GLSL preprocessors look at it all the same.
string(REPLACE "#include <stdint.h>\n" "" text "${text}")
file(WRITE ${OUTPUT} "${text}")
