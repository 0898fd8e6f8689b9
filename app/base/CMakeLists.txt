find_package(Threads REQUIRED)
specula_module(base Threads::Threads)
