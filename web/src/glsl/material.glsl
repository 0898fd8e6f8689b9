// The light that a patched material takes in place of the environment map's. Its arguments are in the view's space.
uniform float spcIntensity;

struct SpcMaterialLobe {
  vec3 normal;
  float roughness;
};

// Each is already multiplied by its coverage, which is in w.
struct SpcMaterialLight {
  vec4 diffuse;  // irradiance over pi
  vec4 base;
  vec4 coat;
};

#if SPC_READS_PASS
// A texel of the pass serves less and less as its mismatch goes from the first of these to the second.
#define SPC_GOOD_MISMATCH 6.0
#define SPC_USELESS_MISMATCH 12.0

// Normals may differ by this much, since the pass may be coarser than the picture, and has no samples at its edges.
#define SPC_READ_NORMAL_TOLERANCE 0.2

// A fragment's own place is more exact than its projected position. If they differ by over this share of the picture,
// three.js is drawing the same view at another size, as it does for transmission.
#define SPC_SAME_VIEWPORT 0.02
uniform vec4 spcViewport;

// The pass's light on a surface, from the four texels around it or, if those are on others, from the nine nearest.
vec4 spc_read_pass(SpcPassSurface own, out float found) {
  vec4 clip = spcProjection * vec4(own.position, 1.0);
  vec2 projected = 0.5 * clip.xy / clip.w + 0.5, drawn = (gl_FragCoord.xy - spcViewport.xy) / spcViewport.zw;
  vec2 place = (distance(projected, drawn) < SPC_SAME_VIEWPORT ? drawn : projected) * spcPassSize.xy - 0.5;
  vec4 sum = vec4(0.0);
  float total = 0.0, least = SPC_USELESS_MISMATCH;
  for (int tap = 0, end = 4; tap < end; tap++) {
    ivec2 pixel = tap < 4 ? ivec2(floor(place)) + ivec2(tap & 1, tap >> 1)
                          : ivec2(floor(place - 0.5)) + ivec2((tap - 4) % 3, (tap - 4) / 3);
    uvec4 texel = spc_pass_texel(pixel);
    float unlike = spc_mismatch(own, spc_unpack_surface(pixel, texel), SPC_READ_NORMAL_TOLERANCE);
    unlike = texel.z != 0u ? unlike : SPC_HUGE;
    vec2 bilinear = max(1.0 - abs(vec2(pixel) - place), 1e-3);
    float weight = bilinear.x * bilinear.y * exp(-unlike);
    sum += weight * spc_unpack_light(texel).light;
    total += weight;
    least = min(least, unlike);
    end = tap == 3 && least > SPC_GOOD_MISMATCH ? 13 : end;
  }
  found = 1.0 - smoothstep(SPC_GOOD_MISMATCH, SPC_USELESS_MISMATCH, least);
  return sum * vec4(vec3(spcPassSize.z), 1.0) / max(total, 1e-30);
}
#endif

// A rough lobe leans towards the normal.
vec3 spc_lobe_direction(vec3 to_eye, SpcMaterialLobe lobe) {
  float alpha = lobe.roughness * lobe.roughness;
  return spc_bake_direction(mix(reflect(-to_eye, lobe.normal), lobe.normal, alpha * alpha));
}

// What the probes alone give. The sharpest lobe is returned as the coat's, and the base's is found only under a coat.
SpcMaterialLight spc_probes_light(SpcSurface surface, vec3 normal, vec3 to_eye, SpcMaterialLobe base,
                                  SpcMaterialLobe sharpest, bool coated, bool sharpest_wanted) {
  SpcMaterialLight light = SpcMaterialLight(vec4(0.0), vec4(0.0), vec4(0.0));
#if SPC_MARCHES
  SpcBlend blend = spc_choose(surface);
  light.diffuse = spc_diffuse(blend, normal);
  // A loop, so that the march is compiled once.
  for (int i = sharpest_wanted || !coated ? 0 : 1; i < (coated ? 2 : 1); i++) {
    SpcMaterialLobe lobe = sharpest;
    if (i == 1) lobe = base;
    SpcReflection found = spc_specular(blend, surface, spc_lobe_direction(to_eye, lobe), lobe.roughness);
    if (i == 0) light.coat = vec4(found.radiance, found.coverage);
    else light.base = vec4(found.radiance, found.coverage);
  }
#else
  SpcShapeLight found = spc_shape_light(surface, normal, spc_lobe_direction(to_eye, sharpest), sharpest.roughness);
  light.diffuse = found.diffuse;
  light.coat = found.specular;
#ifdef USE_CLEARCOAT
  light.base = spc_shape_light(surface, normal, spc_lobe_direction(to_eye, base), base.roughness).specular;
#endif
#endif
  return light;
}

// `sharpest` is the coat's lobe if there is a coat, and else the base's.
SpcMaterialLight spc_material_light(vec3 position, vec3 to_eye, vec3 flat_normal, vec3 normal, float metalness,
                                    SpcMaterialLobe base, SpcMaterialLobe sharpest, bool coated) {
  SpcSurface surface = spc_surface(spc_bake_point(position), spc_bake_normal(flat_normal), SPC_ALL_LAYERS);
  normal = spc_bake_normal(normal);
  vec4 diffuse = vec4(0.0), sharp = vec4(0.0), under_coat = vec4(0.0);
  // The shares of the sharpest lobe that rays gave, and that diffuse light stands for.
  float traced = 0.0, wide = 0.0;
#if SPC_HAS_VOLUME
  diffuse = spc_irradiance_at(surface.position, normal, surface.normal, spc_bake_direction(to_eye));
#endif
#if SPC_READS_PASS
  wide = 1.0 - spc_traced_share(sharpest.roughness, coated ? 0.0 : metalness);
  traced = 1.0;
  if (wide < 1.0) sharp = spc_read_pass(SpcPassSurface(position, sharpest.normal, sharpest.roughness), traced);
  // A loop that runs at most once, because some drivers run both sides of a branch.
  for (bool wanted = coated || traced < 1.0 || diffuse.a < SPC_WHOLE_SHARE; wanted; wanted = false)
#endif
  {
    SpcMaterialLight probes = spc_probes_light(surface, normal, to_eye, base, sharpest, coated, traced < 1.0);
    diffuse += (1.0 - diffuse.a) * probes.diffuse;
#if SPC_HAS_VOLUME
    probes.coat.rgb *= spc_reflection_dimming(diffuse.rgb, probes.diffuse.rgb, sharpest.roughness);
    probes.base.rgb *= spc_reflection_dimming(diffuse.rgb, probes.diffuse.rgb, base.roughness);
#endif
    sharp = mix(probes.coat, sharp, traced);
    under_coat = probes.base;
  }
  sharp = mix(sharp, diffuse, wide);
  vec4 scale = vec4(vec3(spcIntensity), 1.0);
  return SpcMaterialLight(scale * diffuse, scale * (coated ? under_coat : sharp), scale * sharp);
}
