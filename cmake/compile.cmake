# Language levels, warnings and sanitizers, for every target in this project.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

if(SPECULA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(SPECULA_SANITIZE OR SPECULA_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

function(specula_strict target)
  if(MSVC)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla -Wformat=2 -Wno-format-nonliteral
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${MINGW}>:-Wno-float-conversion> # its own isfinite sets this off
    $<$<BOOL:${SPECULA_WERROR}>:-Werror>)
endfunction()
