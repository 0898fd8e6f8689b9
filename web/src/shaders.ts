// Puts the generated GLSL into three.js's physical shader, and assembles the reflection pass's own.
import { ShaderChunk } from 'three';

import { FILTER_GLSL, MATERIAL_GLSL, PASS_TEXEL_GLSL, PROBES_GLSL, TRACE_GLSL } from './generated.js';
import type { Defines } from './resources.js';

const MAIN = /void\s+main\s*\(/;

/** Where indirect light is shaded: three.js's chunk, or its text if the user's own patch has inlined it. */
const INDIRECT_LIGHT = /#include\s*<lights_fragment_end>|#if defined\( RE_IndirectDiffuse \)\s*RE_IndirectDiffuse\s*\(/;

/** Where the environment map is sampled, unless the user's patch has inlined that too. */
const SKY_LIGHT = /#include\s*<lights_fragment_maps>/;

const MARK = '// Specula';

/** Older releases keep the environment's irradiance apart from that of ambient lights. */
const IRRADIANCE = ShaderChunk.lights_fragment_maps.includes('iblIrradiance') ? 'iblIrradiance' : 'irradiance';

// three.js keeps roughness above about 0.05, for its own environment map. Mirrors here need no such floor.
const LOBES = `
vec3 spcBaseNormal = geometryNormal;
float spcBaseRoughness = min(roughnessFactor + geometryRoughness, 1.0);
#ifdef USE_ANISOTROPY
vec3 spcBent = cross(cross(material.anisotropyB, geometryViewDir), material.anisotropyB);
spcBent = dot(spcBent, spcBent) > 0.0 ? normalize(spcBent) : geometryNormal;
spcBaseNormal = normalize(mix(spcBent, geometryNormal, pow4(1.0 - material.anisotropy * (1.0 - material.roughness))));
#endif
vec3 spcSharpestNormal = spcBaseNormal;
float spcSharpestRoughness = spcBaseRoughness;
bool spcCoated = false;
#ifdef USE_CLEARCOAT
spcSharpestNormal = geometryClearcoatNormal;
spcSharpestRoughness = sqrt(max(pow2(material.clearcoatRoughness) - pow2(0.0525), 0.0));
spcCoated = true;
#endif
`;

// A smoothed normal may point into the floor that its mesh stands on, and the lookup would then step outdoors.
const FLAT_NORMAL = `
vec3 spcFlat = cross(dFdx(geometryPosition), dFdy(geometryPosition));
spcFlat = dot(spcFlat, spcFlat) > 0.0 ? normalize(spcFlat) : nonPerturbedNormal;
spcFlat *= dot(spcFlat, geometryViewDir) < 0.0 ? -1.0 : 1.0;
`;

// With multisampling, a pixel's centre may lie far off its triangle, and beyond a wall. Its centroid never does.
const CENTROID = 'centroid varying vec3 spcCentroid;\n';

// The sky is not sampled until the probes' coverage is known, since indoors they seldom leave it any share. Radiance
// is held back only where it is one plain lobe.
const HOLD_SKY = `
#ifdef USE_ENVMAP
#define getIBLIrradiance(normal) vec3(0.0)
#if !defined(USE_ANISOTROPY) && !defined(USE_CLEARCOAT) && !defined(USE_RETROREFLECTION)
#define getIBLRadiance(toEye, normal, roughness) vec3(0.0)
#endif
#endif
`;

/** A coverage from this up leaves the sky nothing but rounding. */
const WHOLE_COVERAGE = 0.9999;

const ADD_LIGHT = `${LOBES}${FLAT_NORMAL}
SpcMaterialLight spcFound = spc_material_light(spcCentroid, geometryViewDir, spcFlat, geometryNormal,
  metalnessFactor, SpcMaterialLobe(spcBaseNormal, spcBaseRoughness),
  SpcMaterialLobe(spcSharpestNormal, spcSharpestRoughness), spcCoated);
${IRRADIANCE} += PI * spcFound.diffuse.rgb;
#ifdef USE_ENVMAP
#undef getIBLIrradiance
if (spcFound.diffuse.a < ${WHOLE_COVERAGE}) ${IRRADIANCE} += (1.0 - spcFound.diffuse.a) * getIBLIrradiance(geometryNormal);
#endif
#ifdef getIBLRadiance
#undef getIBLRadiance
if (spcFound.base.a < ${WHOLE_COVERAGE}) radiance += getIBLRadiance(geometryViewDir, geometryNormal, material.roughness);
#endif
radiance = spcFound.base.rgb + (1.0 - spcFound.base.a) * radiance;
clearcoatRadiance = spcFound.coat.rgb + (1.0 - spcFound.coat.a) * clearcoatRadiance;
`;

const START_OUTPUT = `
layout(location = 0) out highp uvec4 spcStart;
vec4 spcUnusedColour;
#define gl_FragColor spcUnusedColour
`;

const WRITE_START = `${LOBES}${FLAT_NORMAL}
float spcDepth = spc_depth_on_plane(ivec2(gl_FragCoord.xy), geometryPosition, spcFlat);
spcStart = spc_traced_share(spcSharpestRoughness, spcCoated ? 0.0 : metalnessFactor) > 0.0
  ? spc_pack_start(spcDepth, spcSharpestNormal, spcFlat, spcSharpestRoughness) : uvec4(0u);
return;
`;

const defineAll = (defines: Defines) =>
  Object.entries(defines)
    .map(([name, value]) => `#define ${name} ${value}\n`)
    .join('');

export const isPatched = (source: string) => source.includes(MARK);
export const canPatch = (source: string) => MAIN.test(source) && INDIRECT_LIGHT.test(source);

const insert = (source: string, functions: string, statements: string) =>
  source
    .replace(INDIRECT_LIGHT, (anchor) => `${statements}\n${anchor}`)
    .replace(MAIN, (main) => `\n${MARK}\n${functions}\n${main}`);

/** A material's fragment shader, lit by the bake. */
export function litShader(source: string, defines: Defines): string {
  const pass = defines.SPC_READS_PASS ? PASS_TEXEL_GLSL : '';
  const held = source.replace(SKY_LIGHT.test(source) ? SKY_LIGHT : MAIN, (anchor) => HOLD_SKY + anchor);
  return insert(held, CENTROID + defineAll(defines) + PROBES_GLSL + pass + MATERIAL_GLSL, ADD_LIGHT);
}

/** The vertex shader that goes with it. */
export const litVertexShader = (source: string) => `${source.replace(MAIN, 'void spcOwnMain(')}
${CENTROID}void main() {
spcOwnMain();
spcCentroid = -vViewPosition;
}`;

/** A material's fragment shader that only writes where the pass's rays start. */
export const startShader = (source: string) => START_OUTPUT + insert(source, PASS_TEXEL_GLSL, WRITE_START);

export const traceShader = (defines: Defines) => defineAll(defines) + PROBES_GLSL + PASS_TEXEL_GLSL + TRACE_GLSL;
export const filterShader = () => PASS_TEXEL_GLSL + FILTER_GLSL;

/** For a mesh that the bake does not light, but that hides those behind it from the pass. */
export const OCCLUDER_SHADER = `${START_OUTPUT}
#include <clipping_planes_pars_fragment>
#include <logdepthbuf_pars_fragment>
void main() {
#include <clipping_planes_fragment>
#include <logdepthbuf_fragment>
spcStart = uvec4(0u);
}`;
