// A question for the shader include and its answer, defined once for C, GLSL and HLSL.
// It needs specula/layout.h first.
#ifndef TESTS_LOOKUP_QUERY_H
#define TESTS_LOOKUP_QUERY_H

#define QUERY_GROUP 64

SPC_STRUCT(query) {
  SPC_VEC3(position);
  float roughness;
  SPC_VEC3(normal);
  SPC_UINT layers;
  SPC_VEC3(direction);
  SPC_UINT unused;
};

SPC_STRUCT(answer) {
  SPC_VEC3(radiance);
  float coverage;
  SPC_VEC3(lookup);
  float distance;
  SPC_VEC4(diffuse);
  SPC_VEC4(weight);
  SPC_UVEC4(record);
  float fallback;
  SPC_UINT steps;
  SPC_UINT source;  ///< SpcReflection's record
  SPC_UINT unused;
};

#endif
