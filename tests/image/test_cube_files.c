#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/cube_file.h"
#include "sphere.h"

static const spc_format FORMATS[] = {SPC_FORMAT_RGBA16F, SPC_FORMAT_RGBA32F, SPC_FORMAT_RGB9E5, SPC_FORMAT_B10G11R11,
                                     SPC_FORMAT_BC6H,    SPC_FORMAT_R16,     SPC_FORMAT_RGBA16};

typedef struct bytes {
  uint8_t *data;
  size_t size;
} bytes;

// Any bits at all, NaNs among them, must come back.
static cube_file noise(spc_format format, uint32_t size, uint32_t mips) {
  cube_file file = {0};
  fault why;
  uint64_t seed = format;
  assert_done(stored_cube_create(format, size, mips, &file.texels, &why), why);
  for (size_t i = 0; i < file.texels.bytes; i++)
    ((uint8_t *)file.texels.memory)[i] = (uint8_t)(256 * random_unit(&seed));
  file.texels.scale = 0x1p40f;
  assert_done(cube_file_set(&file, SPC_KEY_ORIENTATION, cube_mirror_orientation(CUBE_MIRROR_X), &why), why);
  assert_done(cube_file_set(&file, "specula.note", "two\nlines", &why), why);
  return file;
}

static bytes encode(const cube_file *file, cube_container container, bool zstd) {
  bytes out;
  fault why;
  assert_done(cube_file_encode(file, container, zstd, &out.data, &out.size, &why), why);
  return out;
}

static void assert_holds(bytes stored, const cube_file *file) {
  cube_file read;
  fault why;
  assert_done(cube_file_parse(stored.data, stored.size, &read, &why), why);
  assert_int_equal(read.texels.cube.format, file->texels.cube.format);
  assert_int_equal(read.texels.cube.mips, file->texels.cube.mips);
  assert_int_equal(read.texels.bytes, file->texels.bytes);
  assert_memory_equal(read.texels.memory, file->texels.memory, file->texels.bytes);
  assert_true(read.texels.scale == file->texels.scale);
  assert_int_equal(read.cubes, 1);
  assert_string_equal(cube_file_get(&read, SPC_KEY_ORIENTATION), cube_file_get(file, SPC_KEY_ORIENTATION));
  if (read.container != CUBE_DDS) assert_string_equal(cube_file_get(&read, "specula.note"), "two\nlines");
  cube_file_free(&read);
}

static void assert_refused(bytes stored, const char *cause) {
  cube_file read;
  fault why;
  assert_false(cube_file_parse(stored.data, stored.size, &read, &why));
  if (!strstr(why.text, cause)) fail_msg("at %zu bytes: %s", stored.size, why.text);
  assert_null(read.texels.memory);
}

static void every_container_keeps_every_bit(void **state) {
  (void)state;
  const uint32_t shapes[][2] = {{1, 1}, {8, 1}, {8, 2}, {16, 5}, {128, 3}};
  for (size_t i = 0; i < 5 * sizeof FORMATS / sizeof *FORMATS; i++) {
    cube_file file = noise(FORMATS[i / 5], shapes[i % 5][0], shapes[i % 5][1]);
    for (int way = 0; way < 4; way++) {
      fault why;
      if (way == CUBE_EXR && !cube_container_check(CUBE_EXR, FORMATS[i / 5], false, &why)) continue;
      bytes stored = encode(&file, way % 3, way == 3);
      assert_holds(stored, &file);
      free(stored.data);
    }
    cube_file_free(&file);
  }
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
  (void)state;
  cube_file file = noise(SPC_FORMAT_RGBA16F, 4, 2);
  for (int way = 0; way < 4; way++) {
    bytes whole = encode(&file, way % 3, way == 3);
    for (size_t size = 0; size < whole.size; size++) {
      bytes cut = {memcpy(malloc(size + !size), whole.data, size), size};
      assert_refused(cut, "cut short");
      free(cut.data);
    }
    free(whole.data);
  }
  cube_file_free(&file);
}

static void put_word(bytes stored, size_t offset, uint32_t word) { memcpy(stored.data + offset, &word, sizeof word); }

enum {
  DDS_HEIGHT = 12,
  DDS_WIDTH = 16,
  DDS_MIPS = 28,
  DDS_VERSION = 36,
  DDS_FOUR_CC = 84,
  DDS_DX10 = 128,
  DDS_ARRAY = 140
};

static void a_dds_says_one_cube_and_six_is_forgiven(void **state) {
  (void)state;
  cube_file file = noise(SPC_FORMAT_RGBA16F, 8, 2);
  bytes dds = encode(&file, CUBE_DDS, false);
  assert_memory_equal(dds.data + DDS_ARRAY, "\1\0\0\0", 4);
  put_word(dds, DDS_ARRAY, 6);
  assert_holds(dds, &file);
  put_word(dds, DDS_ARRAY, 2);
  assert_refused(dds, "cut short");
  free(dds.data);
  cube_file_free(&file);
}

static void a_dds_with_the_older_header_is_the_same(void **state) {
  (void)state;
  cube_file file = noise(SPC_FORMAT_RGBA16F, 8, 2);
  bytes dds = encode(&file, CUBE_DDS, false);
  put_word(dds, DDS_FOUR_CC, 113);
  dds.size -= 20;
  memmove(dds.data + DDS_DX10, dds.data + DDS_DX10 + 20, dds.size - DDS_DX10);
  assert_holds(dds, &file);
  free(dds.data);
  cube_file_free(&file);
}

static void a_bad_dds_header_names_its_cause(void **state) {
  (void)state;
  const struct {
    uint32_t offset, word;
    const char *cause;
  } cases[] = {{DDS_HEIGHT, 4, "not square"},
               {DDS_MIPS, 40, "40 mips"},
               {DDS_VERSION, 2, "newer"},
               {DDS_DX10, 98, "format 98"},
               {DDS_WIDTH, 1 << 30, "limit"}};
  cube_file file = noise(SPC_FORMAT_RGBA16F, 8, 2);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    bytes dds = encode(&file, CUBE_DDS, false);
    put_word(dds, cases[i].offset, cases[i].word);
    if (cases[i].offset == DDS_WIDTH) put_word(dds, DDS_HEIGHT, cases[i].word);
    assert_refused(dds, cases[i].cause);
    free(dds.data);
  }
  cube_file_free(&file);
}

static void a_newer_version_is_refused(void **state) {
  (void)state;
  cube_file file = noise(SPC_FORMAT_RGBA16F, 8, 2);
  fault why;
  assert_done(cube_file_set(&file, SPC_KEY_VERSION, "1", &why), why);
  file.keys[file.key_count - 1].value[0] = '2';
  for (cube_container container = CUBE_KTX2; container <= CUBE_EXR; container += 2) {
    bytes stored = encode(&file, container, false);
    assert_refused(stored, "newer");
    free(stored.data);
  }
  cube_file_free(&file);
}

static void a_small_ktx2_cannot_ask_for_unbounded_memory(void **state) {
  (void)state;
  spc_ktx2 image = spc_default_ktx2();
  image.format = SPC_FORMAT_RGBA32F;
  image.width = image.height = 4096;
  image.layers = 100;
  image.supercompression = SPC_KTX2_ZSTD;
  image.levels[0] = (spc_bytes){"not zstd", 8};
  bytes stored;
  fault why;
  assert_done(ktx2_serialise(&image, NULL, 0, &stored.data, &stored.size, &why), why);
  assert_refused(stored, "limit");
  free(stored.data);
}

static double room(const double direction[3]) { return 0.18 + 0 * direction[0]; }

static void check_room(spc_format format, double precision, bool hot, float scale) {
  float_cube cube = paint_cube(8, room), decoded;
  const float sun[3] = {3e5f, 2e5f, 1e5f};
  if (hot) memcpy(cube.rgb + 30, sun, sizeof sun);
  stored_cube stored;
  fault why;
  assert_done(cube_encode(&cube, format, &stored, &why), why);
  assert_true(stored.scale == scale);
  assert_done(cube_decode(&stored.cube, 0, stored.scale, &decoded, &why), why);
  for (size_t i = 0; i < 3 * cube_texel_count(8); i++) {
    assert_float_equal(decoded.rgb[i], cube.rgb[i], precision * cube.rgb[i / 3 * 3]);
  }
  float_cube_free(&decoded);
  stored_cube_free(&stored);
  float_cube_free(&cube);
}

static void a_room_keeps_its_grey_beside_a_hot_texel(void **state) {
  (void)state;
  const double precisions[] = {0x1p-11, 0, 0x1p-9, 0x1p-6};
  for (int i = 0; i < 4; i++) {
    check_room(FORMATS[i], precisions[i], false, 1);
    check_room(FORMATS[i], precisions[i], true, FORMATS[i] == SPC_FORMAT_RGBA32F ? 1 : 8);
  }
  assert_true(encoding_scale(SPC_FORMAT_RGBA16F, 65504) == 1);
  assert_true(encoding_scale(SPC_FORMAT_RGBA16F, 65505) == 2);
}

// By hand, from the Vulkan specification.
static void packed_formats_have_the_specified_bits(void **state) {
  (void)state;
  const struct {
    spc_format format;
    float rgb[3];
    uint32_t bits;
  } cases[] = {
      {SPC_FORMAT_RGB9E5, {1, 0.5f, 0.25f}, 16u << 27 | 64 << 18 | 128 << 9 | 256},
      {SPC_FORMAT_RGB9E5, {1.999f, 0, 0}, 17u << 27 | 256},
      {SPC_FORMAT_RGB9E5, {65408, 0, 0}, 31u << 27 | 511},
      {SPC_FORMAT_RGB9E5, {0x1p-24f, -1, NAN}, 1},
      {SPC_FORMAT_B10G11R11, {1, 2, 1.5f}, (15u << 5 | 16) << 22 | 16 << 17 | 15 << 6},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    float_cube cube = paint_cube(1, NULL);
    memcpy(cube.rgb, cases[i].rgb, sizeof cases[i].rgb);
    stored_cube stored;
    fault why;
    assert_done(cube_encode(&cube, cases[i].format, &stored, &why), why);
    assert_int_equal(*(uint32_t *)stored.memory, cases[i].bits);
    stored_cube_free(&stored);
    float_cube_free(&cube);
  }
}

static double slope(const double d[3]) { return 8 + d[0] + 2 * d[1] + 4 * d[2]; }
static double z_negated(const double d[3]) { return slope((double[]){d[0], d[1], -d[2]}); }
static double x_negated(const double d[3]) { return slope((double[]){-d[0], d[1], d[2]}); }
static double yz_swapped(const double d[3]) { return slope((double[]){d[0], d[2], d[1]}); }

static void a_flipped_cube_answers_mirrored_directions(void **state) {
  (void)state;
  sky_function *const expected[] = {slope, z_negated, x_negated, yz_swapped};
  float_cube cube = paint_cube(5, slope), flipped;
  for (cube_mirror mirror = CUBE_MIRROR_NONE; mirror <= CUBE_MIRROR_YZ; mirror++) {
    stored_cube stored;
    fault why;
    assert_done(cube_encode(&cube, SPC_FORMAT_RGBA32F, &stored, &why), why);
    cube_flip(&stored, mirror);
    assert_done(cube_decode(&stored.cube, 0, 1, &flipped, &why), why);
    assert_true(worst_error(&flipped, expected[mirror]) < 1e-5);
    float_cube_free(&flipped);
    stored_cube_free(&stored);
  }
  float_cube_free(&cube);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_container_keeps_every_bit),
      cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
      cmocka_unit_test(a_dds_says_one_cube_and_six_is_forgiven),
      cmocka_unit_test(a_dds_with_the_older_header_is_the_same),
      cmocka_unit_test(a_bad_dds_header_names_its_cause),
      cmocka_unit_test(a_newer_version_is_refused),
      cmocka_unit_test(a_small_ktx2_cannot_ask_for_unbounded_memory),
      cmocka_unit_test(a_room_keeps_its_grey_beside_a_hot_texel),
      cmocka_unit_test(packed_formats_have_the_specified_bits),
      cmocka_unit_test(a_flipped_cube_answers_mirrored_directions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
