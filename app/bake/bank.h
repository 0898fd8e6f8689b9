// A probe set with its storage on the GPU, and how many probes such storage may hold.
#ifndef APP_BAKE_BANK_H
#define APP_BAKE_BANK_H

#include "bake/rig.h"

/// The pool that captures with these options, with its counts left at their defaults.
spc_pool_desc bank_live_pool(const renderer *r, const rig_options *options);

/// What one of a pool's probes takes on the GPU.
bool bank_probe_bytes(const spc_pool_desc *pool, uint64_t *bytes, fault *why);

/// How many of a pool's probes fit the options' memory, in however many arrays.
bool bank_memory_limit(const spc_pool_desc *pool, const rig_options *options, uint32_t *probes, fault *why);

/// How many of a pool's probes fit one cube array, beside its spares.
uint32_t bank_array_limit(const gpu *device, const spc_pool_desc *pool);

/// Call bank_destroy afterwards, even on failure.
bool bank_create(gpu *device, const spc_set_desc *set, const spc_pool_desc *pools, uint32_t pool_count,
                 render_probes *bank, fault *why);
void bank_destroy(render_probes *bank);

/// Adds the list's probe `index` to a pool, as `desc` describes it. Faults name the probe.
bool bank_add(const render_probes *bank, const probe_list *list, uint32_t index, spc_probe_desc desc, uint32_t pool,
              spc_probe_id *id, fault *why);

#endif
