#include "render/tone.h"

#include <math.h>

#include "image/image.h"

static float tone_compress(float channel, float peak);
#include "render/tone.glsl"

enum { BINS_PER_STOP = 16, STOPS = 80, BINS = BINS_PER_STOP * STOPS };

static float bin_stops(size_t bin) { return ((float)bin + 0.5F) / BINS_PER_STOP - 0.5F * STOPS; }

// The mean log luminance of the pixels ranked from `first` to `last`, darkest first.
static float mean_stops(const uint32_t histogram[BINS], double first, double last) {
  double rank = 0;
  double sum = 0;
  for (size_t bin = 0; bin < BINS; bin++) {
    sum += bin_stops(bin) * fmax(fmin(rank + histogram[bin], last) - fmax(rank, first), 0);
    rank += histogram[bin];
  }
  return (float)(sum / (last - first));
}

// Black pixels, deep shadows, lamps and windows have no say.
float tone_auto_exposure(const float *pixels, size_t count, size_t stride) {
  uint32_t histogram[BINS] = {0};
  double lit = 0;
  for (size_t i = 0; i < count; i++, pixels += stride) {
    const float luminance = 0.2126F * pixels[0] + 0.7152F * pixels[1] + 0.0722F * pixels[2];
    const float bin = (log2f(luminance) + 0.5F * STOPS) * BINS_PER_STOP;
    if (!(bin >= 0 && bin < BINS)) continue;
    histogram[(size_t)bin]++;
    lit++;
  }
  return lit > 0 ? 0.26F / exp2f(mean_stops(histogram, 0.3 * lit, 0.92 * lit)) : 1;
}

void tone_to_srgb8(const float *rgb, size_t count, float exposure, uint8_t *srgb) {
  for (size_t i = 0; i < count; i++, rgb += 3, srgb += 3) {
    float c[3];
    for (int k = 0; k < 3; k++) c[k] = fminf(fmaxf(rgb[k] * exposure, 0), 1e9F);
    const float peak = fmaxf(c[0], fmaxf(c[1], c[2]));
    for (int k = 0; k < 3; k++) srgb[k] = srgb_byte(tone_compress(c[k], peak));
  }
}
