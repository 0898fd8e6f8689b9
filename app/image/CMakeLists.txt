pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL OpenEXR stb libwebp libzstd zlib)
specula_module(image app_gpu PkgConfig::IMAGE_CODECS)
