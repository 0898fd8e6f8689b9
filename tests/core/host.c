#include "core/host.h"

#include <math.h>

#include "core/backend.h"
#include "core/blank_bake.h"

static host the_host;

int host_close(void **state) {
  (void)state;
  spc_destroy_set(the_host.set);
  memset(&the_host, 0, sizeof the_host);
  return 0;
}

host *host_open(uint32_t bounces, float fade_seconds) {
  host_close(NULL);
  spc_set_desc desc = spc_default_set_desc();
  desc.max_probes = 10000;
  desc.bounces = bounces;
  desc.fade_seconds = fade_seconds;
  assert_ok(spc_create_set(&desc, &the_host.set, NULL));
  the_host.frame = spc_default_frame_desc();
  return &the_host;
}

void host_pool(host *h, bool baked, uint32_t max_resident, uint32_t spares) {
  spc_pool_desc desc = spc_default_pool_desc();
  desc.baked = baked;
  desc.face_size = 32;
  desc.max_resident = max_resident;
  desc.spares = spares;
  assert_ok(spc_add_pool(h->set, &desc, NULL, NULL));
}

spc_probe_desc room_at(double x, double y, double z) {
  spc_probe_desc desc = spc_default_probe_desc();
  memcpy(desc.position, (double[]){x, y, z}, sizeof desc.position);
  desc.box_size[0] = desc.box_size[1] = desc.box_size[2] = 4;
  desc.blend_distance = 0;
  return desc;
}

spc_probe_id host_add(host *h, spc_probe_desc desc) {
  spc_probe_id id;
  desc.user = desc.receive_mask = ++h->last_tag;
  assert_ok(spc_add_probe(h->set, &desc, &id, NULL));
  return id;
}

spc_probe_desc host_get(const host *h, spc_probe_id id) {
  spc_probe_desc desc = spc_default_probe_desc();
  assert_ok(spc_get_probe(h->set, id, &desc, NULL));
  return desc;
}

void host_budget(host *h, uint32_t faces, uint32_t steps) {
  h->frame.max_faces = faces;
  h->frame.max_update_steps = steps;
}

void host_look_from(host *h, double x, double y, double z) {
  memcpy(h->frame.eyes[0], (double[]){x, y, z}, sizeof h->frame.eyes[0]);
}

static spc_pool_info pool_info(const host *h, uint32_t pool) {
  spc_pool_info info = {.size = sizeof info};
  assert_ok(spc_get_pool(h->set, pool, &info, NULL));
  return info;
}

static void rebuild_storage(host *h, uint32_t pool) {
  static host_cube old[HOST_CUBES];
  memcpy(old, h->cubes[pool], sizeof old);
  memset(h->cubes[pool], 0, sizeof old);
  for (uint32_t cube = pool_info(h, pool).cubes; cube-- > 0;) {
    const uint32_t source = spci_resample_source(h->set, pool, cube);
    if (source != SPCI_NO_CUBE) h->cubes[pool][cube] = old[source];
  }
  spci_pool_rebuilt(h->set, pool, true);
  h->generations[pool] = spci_pool_generation(h->set, pool);
}

void host_begin(host *h) {
  for (uint32_t pool = 0; pool < spci_pool_count(h->set); pool++) {
    if (h->generations[pool] != spci_pool_generation(h->set, pool)) rebuild_storage(h, pool);
  }
  assert_ok(spc_begin_frame(h->set, &h->frame, NULL));
  h->face_count = spc_due_faces(h->set, h->faces, HOST_FACES);
  assert_true(h->face_count <= h->frame.max_faces);
}

static void draw_face(host *h, const spc_face *face) {
  spci_face_destination target;
  assert_ok(spci_find_face_destination(h->set, face, &target, NULL));
  assert_true(target.cube < pool_info(h, target.pool).cubes);
  host_cube *cube = &h->cubes[target.pool][target.cube];
  if (cube->ticket != face->ticket) *cube = (host_cube){(uint32_t)face->user, face->ticket, 0, 0};
  assert_false(cube->faces & 1U << face->index);
  cube->faces |= 1U << face->index;
  host_table(h, face);
  (h->traces ? spci_face_traced : spci_face_done)(h->set, face);
}

static void run_jobs(host *h) {
  uint32_t steps = 0;
  h->job_count = h->finished = 0;
  for (spci_job job; spci_next_job(h->set, &job); h->job_count++) {
    if (job.first_step > 0) assert_int_equal(job.cubes[0], h->batches[job.pool]);
    if (job.count > 1) assert_int_equal(job.step_count, SPC_UPDATE_STEPS);
    h->batches[job.pool] = job.cubes[0];
    for (uint32_t i = 0; i < job.count; i++) {
      host_cube *cube = &h->cubes[job.pool][job.cubes[i]];
      assert_int_equal(cube->faces, 0x3f);
      assert_int_equal(cube->steps, job.first_step);
      cube->steps += job.step_count;
      steps += job.step_count;
      h->finished += cube->steps == SPC_UPDATE_STEPS;
    }
    spci_job_done(h->set, &job);
  }
  assert_true(steps <= h->frame.max_update_steps);
}

static void make_loads(host *h) {
  static spc_load loads[SPC_MAX_RECORDS];
  const spc_baked baked = blank_bake(SPC_FORMAT_RGBA16F);
  h->load_count = spc_due_loads(h->set, loads, SPC_MAX_RECORDS);
  assert_true(h->load_count <= h->frame.max_loads);
  for (const spc_load *load = loads; load < loads + h->load_count; load++) {
    assert_true(load->cube < pool_info(h, load->pool).cubes);
    h->cubes[load->pool][load->cube] = (host_cube){(uint32_t)load->user, load->ticket, 0x3f, SPC_UPDATE_STEPS};
    assert_ok(spc_finish_load(h->set, load, &baked, NULL));
  }
}

void host_finish(host *h) {
  for (uint32_t i = 0; i < h->face_count; i++) draw_face(h, &h->faces[i]);
  run_jobs(h);
  make_loads(h);
  host_table(h, NULL);
  for (uint32_t pool = 0; pool < spci_pool_count(h->set); pool++) {
    assert_true(pool_info(h, pool).resident <= pool_info(h, pool).max_resident);
  }
}

void host_frame(host *h) {
  host_begin(h);
  host_finish(h);
}

uint32_t host_settle(host *h) {
  uint32_t faces = 0, frames = 0;
  do {
    assert_true(frames++ < 20000);
    host_frame(h);
    faces += h->face_count;
  } while (spc_stale_probes(h->set) > 0);
  return faces;
}

static void check_cube(const host *h, const spc_record *record, float index) {
  const host_cube *cube = &h->cubes[record->pool][(uint32_t)index];
  assert_int_equal(cube->tag, record->receive_mask);
  assert_int_equal(cube->steps, SPC_UPDATE_STEPS);
}

static uint32_t neighbour_index(const spc_record *record, uint32_t place) {
  return record->neighbours[place / 2] >> 16 * (place % 2) & 0xffff;
}

static void check_neighbours(const host *h, const spc_record *record) {
  for (uint32_t place = 0; place < SPC_MAX_NEIGHBOURS; place++) {
    const uint32_t other = neighbour_index(record, place);
    if (other == SPC_NO_RECORD) continue;
    assert_true(other < h->header.count && &h->records[other] != record);
    assert_true(h->records[other].flags & SPC_RECORD_DISTANCE);
    for (uint32_t before = 0; before < place; before++) {
      assert_true(neighbour_index(record, before) != other && neighbour_index(record, before) != SPC_NO_RECORD);
    }
  }
}

void host_table(host *h, const spc_face *face) {
  spc_view_desc view = spc_default_view_desc();
  view.face = face;
  memcpy(view.origin, h->frame.eyes[0], sizeof view.origin);
  size_t written;
  assert_ok(
      spc_write_table(h->set, &view, (char *)h + offsetof(host, header), spc_table_capacity(h->set), &written, NULL));
  assert_int_equal(written, sizeof h->header + h->header.count * sizeof *h->records);
  for (const spc_record *record = h->records; record < h->records + h->header.count; record++) {
    assert_true(record->presence > 0 && record->presence <= 1);
    assert_true(record->previous_share >= 0 && record->previous_share <= 1);
    if (face) assert_true(record->presence == 1 && record->previous_share == 0);
    if (record->flags & SPC_RECORD_DARK) {
      assert_true(face && face->bounce == 0);
      continue;
    }
    check_cube(h, record, record->cube);
    if (record->previous_share > 0) check_cube(h, record, record->previous_cube);
    check_neighbours(h, record);
  }
}

const spc_record *host_record(const host *h, uint32_t tag) {
  for (uint32_t i = 0; i < h->header.count; i++) {
    if (h->records[i].receive_mask == tag) return &h->records[i];
  }
  return NULL;
}

uint32_t host_neighbour(const host *h, const spc_record *record, uint32_t place) {
  const uint32_t other = neighbour_index(record, place);
  return other == SPC_NO_RECORD ? 0 : h->records[other].receive_mask;
}

double random_below(uint64_t *seed, double limit) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return ldexp((double)(*seed >> 11), -53) * limit;
}
