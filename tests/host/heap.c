#include "host/heap.h"

#include <stdlib.h>
#include <string.h>

static VkResult allocate(void *user, const VkMemoryRequirements *needs, VkMemoryPropertyFlags flags,
                         spc_vk_memory *memory) {
  host_heap *heap = user;
  const VkMemoryPropertyFlags both = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  const VkMemoryType *types = heap->g->memory.memoryTypes;
  const uint32_t count = heap->g->memory.memoryTypeCount;
  uint32_t type = 0;
  while (type < count && !(needs->memoryTypeBits >> type & 1 && (types[type].propertyFlags & flags) == flags)) type++;
  if (heap->full || type == count || (heap->split && (flags & both) == both)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;

  const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = needs->alignment + needs->size,
                                     .memoryTypeIndex = type};
  *memory = (spc_vk_memory){.offset = needs->alignment};
  VkResult result = vkAllocateMemory(heap->g->device, &info, NULL, &memory->memory);
  if (result != VK_SUCCESS) return result;
  if (types[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
    result = vkMapMemory(heap->g->device, memory->memory, memory->offset, needs->size, 0, &memory->mapped);
    if (result == VK_SUCCESS && heap->poison) memset(memory->mapped, 0xff, needs->size);
  }
  VkDeviceSize *size = memory->user = malloc(sizeof *size);
  if (!size) abort();
  heap->bytes += *size = needs->size;
  heap->live++;
  heap->made++;
  heap->offsets |= needs->size | needs->alignment;
  return VK_SUCCESS;
}

static void release(void *user, const spc_vk_memory *memory) {
  host_heap *heap = user;
  heap->bytes -= *(VkDeviceSize *)memory->user;
  heap->live--;
  free(memory->user);
  vkFreeMemory(heap->g->device, memory->memory, NULL);
}

spc_vk_allocator host_heap_allocator(host_heap *heap) { return (spc_vk_allocator){allocate, release, heap}; }
