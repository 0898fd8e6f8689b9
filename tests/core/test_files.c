// KTX2 files and baked probes in memory.
#include <float.h>
#include <locale.h>
#include <math.h>
#include <specula/ktx2.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/blank_bake.h"
#include "core/host.h"

enum { ROOM = 1 << 18 };

static _Alignas(16) uint8_t stores[SPC_PART_COUNT + 1][ROOM];
static uint8_t *const spare = stores[SPC_PART_COUNT];
static spc_bytes files[SPC_PART_COUNT];

static void write_files(const spc_baked *baked) {
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
    size_t needed;
    assert_ok(spc_write_baked(baked, part, NULL, 0, &needed, NULL));
    assert_int_equal(spc_write_baked(baked, part, stores[part], needed - 1, NULL, NULL), SPC_ERROR_FULL);
    assert_ok(spc_write_baked(baked, part, stores[part], needed, &files[part].size, NULL));
    files[part].data = stores[part];
  }
}

static spc_ktx2 parse(spc_bytes file) {
  spc_ktx2 image = spc_default_ktx2();
  assert_ok(spc_read_ktx2(file, &image, NULL));
  return image;
}

static spc_bytes rewrite(const spc_ktx2 *image, const spc_ktx2_pair *pairs, uint32_t count) {
  spc_bytes file = {spare, 0};
  assert_ok(spc_write_ktx2(image, pairs, count, spare, ROOM, &file.size, NULL));
  return file;
}

static uint32_t word(const uint8_t *file, size_t offset) {
  uint32_t value;
  memcpy(&value, file + offset, sizeof value);
  return value;
}

static void check_descriptor(const uint8_t *at, uint32_t length, spc_format format, uint32_t block_bytes) {
  assert_true(word(at, 0) == length && word(at, 4) == 0 && word(at, 8) == (2 | (length - 4) << 16));
  assert_int_equal(word(at, 12), format == SPC_FORMAT_BC6H ? 0x010185 : 0x010101);
  assert_int_equal(word(at, 16), format == SPC_FORMAT_BC6H ? 0x0303 : 0);
  assert_int_equal(word(at, 20), block_bytes);
  uint8_t covered[128] = {0};
  for (const uint8_t *sample = at + 28; sample < at + length; sample += 16)
    memset(covered + sample[0], 1, sample[2] + 1);
  for (uint32_t bit = 0; bit < 128; bit++) assert_int_equal(covered[bit], bit < 8 * block_bytes);
}

// Walks the file as the specification lays it out, with nothing between the sections but padding.
static void check_layout(spc_bytes bytes, const spc_cube *cube) {
  const uint8_t *file = bytes.data;
  const uint32_t block_bytes = (uint32_t)spc_level_bytes(cube->format, 1, 0) / 6;
  assert_memory_equal(file, ((uint8_t[]){0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb, 13, 10, 26, 10}), 12);
  const uint32_t counts[] = {cube->face_size, cube->face_size, 0, 0, 6, cube->mips, 0, 80 + 24 * cube->mips};
  assert_memory_equal(file + 20, counts, sizeof counts);
  check_descriptor(file + word(file, 48), word(file, 52), cube->format, block_bytes);
  size_t at = word(file, 48) + word(file, 52);
  assert_int_equal(word(file, 56), at);
  for (const char *last = ""; at < word(file, 56) + word(file, 60); at += 4 + (word(file, at) + 3) / 4 * 4) {
    assert_true(strcmp(last, (const char *)file + at + 4) < 0);
    last = (const char *)file + at + 4;
  }
  for (uint32_t level = cube->mips; level-- > 0;) {
    while (at % 4 || at % block_bytes) assert_int_equal(file[at++], 0);
    const size_t size = spc_level_bytes(cube->format, cube->face_size, level), entry = 80 + 24 * level;
    assert_true(word(file, entry) == at && word(file, entry + 8) == size && word(file, entry + 16) == size);
    assert_memory_equal(file + at, cube->levels[level], size);
    at += size;
  }
  assert_int_equal(at, bytes.size);
}

static void every_format_is_laid_out_by_the_specification(void **state) {
  (void)state;
  const spc_format formats[] = {SPC_FORMAT_RGBA16F, SPC_FORMAT_RGBA32F, SPC_FORMAT_B10G11R11, SPC_FORMAT_RGB9E5,
                                SPC_FORMAT_BC6H};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    const spc_baked baked = blank_bake(formats[i]);
    write_files(&baked);
    spc_baked back = spc_default_baked();
    assert_ok(spc_read_baked(files, &back, NULL));
    for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
      check_layout(files[part], &baked.parts[part]);
      check_layout(files[part], &back.parts[part]);
    }
  }
  assert_int_equal(spc_level_bytes(SPC_FORMAT_BC6H, 32, 4), 6 * 16);
}

static double awkward(uint64_t *seed) {
  const double mantissa = random_below(seed, 2) - 1;
  return ldexp(mantissa, 40 - (int)random_below(seed, 100));
}

static void check_descriptions_return_exactly(void) {
  uint64_t seed = 1;
  for (uint32_t round = 0; round < 100; round++) {
    spc_baked baked = blank_bake(SPC_FORMAT_BC6H), back = spc_default_baked();
    spc_probe_desc *probe = &baked.probe;
    for (int i = 0; i < 3; i++) {
      probe->position[i] = awkward(&seed);
      probe->capture_offset[i] = round ? awkward(&seed) : -DBL_TRUE_MIN;
      probe->rotation[i] = random_below(&seed, 1);
      probe->box_size[i] = (float)fabs(awkward(&seed));
    }
    probe->shape = round % 2;
    probe->update = round % 4;
    probe->parallax = round % 3;
    probe->range = baked.scale = (float)fabs(awkward(&seed));
    probe->priority = INT32_MIN + (int32_t)round;
    probe->capture_mask = ~round;
    probe->fallback = round % 2;
    probe->user = UINT64_MAX - round;
    write_files(&baked);
    assert_ok(spc_read_baked(files, &back, NULL));
    assert_memory_equal(&back.probe, probe, offsetof(spc_probe_desc, fallback) + 1);
    assert_true(back.scale == baked.scale && back.probe.user == probe->user);
  }
}

static void descriptions_return_exactly(void **state) {
  (void)state;
  check_descriptions_return_exactly();
}

// The build makes this locale, whose radix is a comma.
static void the_locale_changes_nothing(void **state) {
  (void)state;
  assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
  assert_non_null(setlocale(LC_NUMERIC, "comma"));
  assert_string_equal(localeconv()->decimal_point, ",");
  check_descriptions_return_exactly();
  spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  baked.scale = 1.1F;
  write_files(&baked);
  const spc_ktx2 image = parse(files[SPC_PART_RADIANCE]);
  assert_string_equal(spc_ktx2_text(&image, SPC_KEY_SCALE), "1.1");
  assert_non_null(setlocale(LC_NUMERIC, "C"));
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
  (void)state;
  spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  write_files(&baked);
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
    const spc_bytes whole = files[part];
    uint8_t *memory = malloc(whole.size);  // Each cut file ends where this does, for the sanitizer.
    for (size_t size = 0; size < whole.size; size++) {
      files[part] = (spc_bytes){memcpy(memory + whole.size - size, whole.data, size), size};
      assert_refused(spc_read_baked(files, &baked, &error), SPC_ERROR_CORRUPT, size < 12 ? "not KTX2" : "cut short");
    }
    free(memory);
    files[part] = whole;
  }
}

static void assert_key_refused(spc_part part, const char *key, const char *text, spc_result result, const char *words) {
  spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  write_files(&baked);
  const spc_ktx2 image = parse(files[part]);
  files[part] = rewrite(&image, &(spc_ktx2_pair){key, {text, strlen(text) + 1}}, 1);
  assert_refused(spc_read_baked(files, &baked, &error), result, words);
}

static void wrong_keys_are_named(void **state) {
  (void)state;
  assert_key_refused(SPC_PART_RADIANCE, SPC_KEY_VERSION, "2", SPC_ERROR_VERSION, "newer");
  assert_key_refused(SPC_PART_BOUNDS, SPC_KEY_ENCODING, "distance-bounds 2", SPC_ERROR_VERSION, "the bounds file");
  assert_key_refused(SPC_PART_RADIANCE, SPC_KEY_ORIENTATION, "mirrored", SPC_ERROR_UNSUPPORTED, SPC_KEY_ORIENTATION);
  assert_key_refused(SPC_PART_RADIANCE, SPC_KEY_ROUGHNESS, "other", SPC_ERROR_UNSUPPORTED, SPC_KEY_ROUGHNESS);
  assert_key_refused(SPC_PART_RADIANCE, SPC_KEY_PART, "irradiance", SPC_ERROR_CORRUPT, SPC_KEY_PART);
  assert_key_refused(SPC_PART_RADIANCE, SPC_KEY_PROBE, "shape box\nposition 1 2", SPC_ERROR_CORRUPT, "position");
  assert_key_refused(SPC_PART_DISTANCE, SPC_KEY_PROBE, "shape box", SPC_ERROR_CORRUPT, "another probe");
  assert_key_refused(SPC_PART_IRRADIANCE, SPC_KEY_SCALE, "2", SPC_ERROR_CORRUPT, "another bake");
  const char *const scales[] = {"", "0", "-1", "1,5", "nan", "1e99", "1e", "."};
  for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
    assert_key_refused(SPC_PART_RADIANCE, SPC_KEY_SCALE, scales[i], SPC_ERROR_CORRUPT, SPC_KEY_SCALE);
  }
}

static void only_distance_and_bounds_may_be_absent(void **state) {
  (void)state;
  spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  write_files(&baked);
  files[SPC_PART_DISTANCE].data = NULL;
  assert_refused(spc_read_baked(files, &baked, &error), SPC_ERROR_CORRUPT, "no distance");
  files[SPC_PART_BOUNDS].data = NULL;
  assert_ok(spc_read_baked(files, &baked, NULL));
  assert_true(baked.parts[SPC_PART_DISTANCE].mips == 0 && spc_baked_pool_desc(&baked).format == SPC_FORMAT_BC6H);
  files[SPC_PART_IRRADIANCE].data = NULL;
  assert_refused(spc_read_baked(files, &baked, &error), SPC_ERROR_ARGUMENT, "irradiance");
}

static void a_host_can_supercompress_and_inflate(void **state) {
  (void)state;
  spc_baked baked = blank_bake(SPC_FORMAT_RGBA16F);
  write_files(&baked);
  const spc_ktx2 plain = parse(files[SPC_PART_RADIANCE]), irradiance = parse(files[SPC_PART_IRRADIANCE]);
  spc_ktx2 image = plain;
  image.supercompression = SPC_KTX2_ZSTD;
  for (uint32_t level = 0; level < image.mips; level++) image.levels[level] = (spc_bytes){"packed", 7};
  files[SPC_PART_RADIANCE] = rewrite(&image, NULL, 0);
  assert_refused(spc_read_baked(files, &baked, &error), SPC_ERROR_UNSUPPORTED, "supercompressed");

  image = parse(files[SPC_PART_RADIANCE]);
  assert_string_equal(image.levels[2].data, "packed");
  assert_int_equal(spc_ktx2_level_bytes(&image, 2), 6 * 8 * 8 * 8);
  memcpy(image.levels, plain.levels, sizeof image.levels);
  image.supercompression = SPC_KTX2_PLAIN;
  assert_ok(spc_baked_from_ktx2((const spc_ktx2 *[]){&image, &irradiance, NULL, NULL}, &baked, NULL));
  assert_ptr_equal(baked.parts[SPC_PART_RADIANCE].levels[2], plain.levels[2].data);
}

static void arrays_and_flat_images_are_read(void **state) {
  (void)state;
  spc_ktx2 image = spc_default_ktx2();
  image.format = SPC_FORMAT_RG16F;
  image.width = image.height = 2;
  image.layers = 3;
  image.levels[0] = (spc_bytes){blank_bake(SPC_FORMAT_BC6H).parts[0].levels[0], 3 * 6 * 16};
  spc_ktx2 back = parse(rewrite(&image, NULL, 0));
  spc_cube cube;
  assert_ok(spc_ktx2_cube(&back, 2, &cube, NULL));
  assert_memory_equal(cube.levels[0], (const char *)image.levels[0].data + 2 * 6 * 16, 6 * 16);
  assert_refused(spc_ktx2_cube(&back, 3, &cube, &error), SPC_ERROR_ARGUMENT, "layer");

  image.faces = 1;
  image.layers = 0;
  image.width = 36;
  back = parse(rewrite(&image, &(spc_ktx2_pair){SPC_KEY_SCALE, {"2.5e1", 5}}, 1));
  assert_refused(spc_ktx2_cube(&back, 0, &cube, &error), SPC_ERROR_UNSUPPORTED, "no cube");
  float scale;
  assert_ok(spc_ktx2_scale(&back, &scale, NULL));
  assert_true(back.width == 36 && back.height == 2 && scale == 25);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_format_is_laid_out_by_the_specification),
      cmocka_unit_test(descriptions_return_exactly),
      cmocka_unit_test(the_locale_changes_nothing),
      cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
      cmocka_unit_test(wrong_keys_are_named),
      cmocka_unit_test(only_distance_and_bounds_may_be_absent),
      cmocka_unit_test(a_host_can_supercompress_and_inflate),
      cmocka_unit_test(arrays_and_flat_images_are_read),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
