find_path(SPECULA_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.c vulkan/*.c)
add_library(specula STATIC ${sources})
add_library(specula::specula ALIAS specula)
set_target_properties(specula PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(specula PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE . ${SPECULA_VULKAN_INCLUDE})
target_compile_definitions(specula PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(specula PUBLIC m)
specula_strict(specula)
specula_shaders(specula ${CMAKE_CURRENT_SOURCE_DIR}/vulkan)

set(flat_include ${PROJECT_BINARY_DIR}/include/specula/specula_flat.glsl)
file(GLOB_RECURSE include_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.glsl)
add_custom_command(
  OUTPUT ${flat_include}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/include/specula/specula.glsl -DOUTPUT=${flat_include}
          -P ${PROJECT_SOURCE_DIR}/cmake/flatten.cmake
  DEPENDS ${include_parts} ${PROJECT_SOURCE_DIR}/include/specula/layout.h ${PROJECT_SOURCE_DIR}/cmake/flatten.cmake
  VERBATIM)
add_custom_target(specula_flat_include ALL DEPENDS ${flat_include})
