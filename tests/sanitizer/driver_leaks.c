// Linked into every sanitized program that opens a device. Mesa and the validation layer leak a little
// of their own memory, which is passed over here. Our leaks still show: those on the heap through
// LeakSanitizer, and Vulkan objects through the validation layer.
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

// Drivers stay loaded, or their allocations could not be told from ours at exit.
int dlclose(void *handle) {
  (void)handle;
  return 0;
}

const char *__lsan_default_suppressions(void) {  // NOLINT(bugprone-reserved-identifier)
  return "leak:libvulkan_lvp.so\nleak:libLLVM\nleak:libVkLayer_\nleak:swrast_dri.so\n";
}

const char *__lsan_default_options(void) { return "print_suppressions=0"; }  // NOLINT(bugprone-reserved-identifier)

// The driver's compiler frees hundreds of megabytes, and holding them all back costs a third of a test's time.
const char *__asan_default_options(void) { return "quarantine_size_mb=32"; }  // NOLINT(bugprone-reserved-identifier)
