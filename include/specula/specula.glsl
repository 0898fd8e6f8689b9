// Specula's shader include, for GLSL 4.30 or later and, with SPC_HLSL defined, for HLSL.
//
//   SpcSurface surface = spc_surface(position, geometric_normal, layers);
//   SpcBlend blend = spc_choose(surface);
//   SpcReflection probes = spc_specular(blend, surface, direction, roughness);
//   vec3 radiance = probes.radiance + sky(direction, roughness) * (1.0 - probes.coverage);
//   vec4 diffuse = spc_diffuse(blend, normal);
//   vec3 irradiance = diffuse.rgb + sky_irradiance(normal) * (1.0 - diffuse.a);
//
// spc_specular finds where the ray lands and then the light that leaves there. The two halves are
// spc_find_hit and spc_light_hit, and a host with rays of its own may call the second alone.
//
// Positions are in metres from the view's origin and directions are unit vectors, both along the
// world's axes. Nothing here takes derivatives, so it runs in any stage and in any branch.
//
// Resources. Define one of these first:
//   SPC_SET n    the ready-made bindings of layout.h, in Vulkan descriptor set n
//   SPC_OPENGL   the same binding numbers, with no set
//   SPC_HEADER, SPC_RECORD(index), SPC_CLUSTER_WORD(index), SPC_SAMPLE(part, pool, at, lod) and
//   SPC_GATHER(pool, at), for resources of your own; shader/bindings.glsl shows what they do
//
// Options, which may be specialisation constants:
//   SPC_POOLS         how many pools the set has at most; default SPC_MAX_POOLS
//   SPC_MAX_PARALLAX  the most exact mode to compile; default SPC_PARALLAX_DISTANCE
//   SPC_VISIBILITY    0 weighs probes by their shapes alone; default 1
//   SPC_TURNING       0 promises that spc_carry_probe never turns a probe; default 1
//   SPC_CLUSTERS      0 ignores the view's clusters, and tries every record; default 1
//   SPC_NO_SKY        0 promises that no view sets no_sky; default 1
//   SPC_SMALL_TABLE   1 promises at most SPC_SMALL_TABLE_RECORDS resident probes, whose records are
//                     then read from the header's uniform buffer. GLSL only
//
// SPC_SUBGROUP_OR(bits) may be defined as subgroupOr(bits), so that a subgroup reads each record once.
#ifndef SPECULA_GLSL
#define SPECULA_GLSL

#ifndef SPC_POOLS
#define SPC_POOLS SPC_MAX_POOLS
#endif
#ifndef SPC_MAX_PARALLAX
#define SPC_MAX_PARALLAX SPC_PARALLAX_DISTANCE
#endif
#ifndef SPC_TURNING
#define SPC_TURNING 1
#endif
#ifndef SPC_CLUSTERS
#define SPC_CLUSTERS 1
#endif
#ifndef SPC_NO_SKY
#define SPC_NO_SKY 1
#endif
#ifndef SPC_SUBGROUP_OR
#define SPC_SUBGROUP_OR(bits) (bits)
#endif
#ifndef SPC_VISIBILITY
#define SPC_VISIBILITY 1
#endif

#include "shader/types.glsl"
#include "shader/bindings.glsl"
#include "shader/probe.glsl"

// Which probes light this point?
#include "shader/choose.glsl"

// Where does the ray land? Each way to answer gives an SpcHit.
#include "shader/project.glsl"
#include "shader/march.glsl"
#include "shader/candidates.glsl"
#include "shader/trace.glsl"

// What light leaves that place?
#include "shader/exact_hit.glsl"
#include "shader/hit_light.glsl"

// spc_specular and spc_diffuse, which ask those questions in turn.
#include "shader/lookup.glsl"

// spc_shape_light, which answers them all at once by the probes' shapes, in few registers.
#include "shader/shape_light.glsl"

#endif
