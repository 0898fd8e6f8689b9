// Prints the number of faces that one new probe asks for.
#include <specula/specula.h>
#include <stdio.h>
#ifdef WITH_VULKAN
#include <specula/vulkan.h>
#endif

int main(void) {
#ifdef WITH_VULKAN
  const spc_vk_desc no_device = spc_vk_default_desc();
  spc_vk *vk;
  if (spc_vk_create(&no_device, &vk, NULL) != SPC_ERROR_ARGUMENT) return 1;
#endif
  const spc_set_desc desc = spc_default_set_desc();
  const spc_pool_desc pool = spc_default_pool_desc();
  const spc_probe_desc probe = spc_default_probe_desc();
  spc_frame_desc frame = spc_default_frame_desc();
  frame.max_faces = 8;
  spc_set *set;
  if (spc_create_set(&desc, &set, NULL) || spc_add_pool(set, &pool, NULL, NULL) ||
      spc_add_probe(set, &probe, NULL, NULL) || spc_begin_frame(set, &frame, NULL)) {
    return 1;
  }
  spc_face faces[8];
  printf("%u\n", (unsigned)spc_due_faces(set, faces, 8));
  spc_destroy_set(set);
  return 0;
}
