pkg_check_modules(VIEWER_LIBRARIES REQUIRED IMPORTED_TARGET glfw3 stb)
specula_module(viewer app_bake PkgConfig::VIEWER_LIBRARIES)
