find_package(Vulkan REQUIRED)
specula_module(gpu app_base Vulkan::Vulkan)
