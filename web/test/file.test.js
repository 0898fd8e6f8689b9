// The file, with no browser: what the command writes is what the package reads, and nothing else gets through.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';

import { storedDistance } from '../build/test/atlas.mjs';
import { readBake } from '../build/test/bake.mjs';
import { specula } from '../tools/command.js';
import { bakeRoom, CAPTURES, FIXTURE, scratch } from './bake_room.js';
import { cast, SKY } from './room.js';

const fixture = readFileSync(FIXTURE);
const content = gunzipSync(fixture.subarray(24));
const dataBytes = content.length - fixture.readUInt32LE(20);
const description = JSON.parse(content.subarray(dataBytes));

function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A file with a sound header and checksum around anything. */
function repack(data, described = description) {
  const json = Buffer.from(JSON.stringify(described));
  const packed = gzipSync(Buffer.concat([data, json]), { level: 1 });
  const header = Buffer.from(fixture.subarray(0, 24));
  [packed.length, data.length + json.length, json.length].forEach((size, i) => header.writeUInt32LE(size, 12 + 4 * i));
  return Buffer.concat([header, packed]);
}

const refusal = (code, words = /./) => ({ name: 'SpeculaError', code, message: words });

/** Compares the middle of each of a probe's faces, and points around it, with rays cast through the room. */
function checkCubes({ light, distances, table }) {
  const size = light.sizes[0];
  let compared = 0;
  CAPTURES.forEach((capture, layer) => {
    const range = new Float32Array(table.records.buffer)[40 * layer + 23];
    for (let i = 0; i < 6 * 25; i++) {
      const face = Math.floor(i / 25);
      const [column, row] = [i % 5, Math.floor(i / 5) % 5].map((step) => Math.floor(((step + 0.5) * size) / 5));
      const towards = (shift) => {
        const [u, v] = [column + shift[0], row + shift[1]].map((at) => (2 * at + 1) / size - 1);
        const point = [
          [1, -v, -u],
          [-1, -v, u],
          [u, 1, v],
          [u, -1, -v],
          [u, -v, 1],
          [-u, -v, -1],
        ][face];
        return point.map((at) => at / Math.hypot(...point));
      };
      const hit = cast(capture, towards([0, 0]));
      const corners = [
        [-1, -1],
        [-1, 1],
        [1, -1],
        [1, 1],
      ].map((shift) => cast(capture, towards(shift)));
      if (corners.some((other) => other?.panel !== hit?.panel)) continue;
      const stored = storedDistance(distances, layer, towards([0, 0]));
      if (hit)
        assert.ok(
          Math.abs((stored * range) / hit.distance - 1) < 0.02,
          `distance ${stored * range}, not ${hit.distance}`,
        );
      else assert.equal(stored, 1);
      const [x, y] = [(face >> 1) * (size + 2) + column + 1, (face % 2) * (size + 2) + row + 1];
      const texel = light.texels[(layer * light.height + y) * light.width + x];
      (hit ? hit.panel.colour : SKY)?.forEach((wanted, k) => {
        const value = ((texel >>> (9 * k)) & 511) * 2 ** ((texel >>> 27) - 24);
        assert.ok(Math.abs(value - wanted) < 0.035 * wanted + 0.002, `radiance ${value}, not ${wanted}`);
        compared++;
      });
    }
  });
  assert.ok(compared > 300);
}

test('a file of version 1 opens, and holds the room', async () => checkCubes(await readBake(fixture)));

test('a new bake holds the room, and the shape tier keeps one of its two probes', async () => {
  const path = join(scratch(), 'room.specula');
  assert.match(bakeRoom(path), /Baked 2 probes/);
  const bake = await readBake(readFileSync(path));
  checkCubes(bake);
  assert.ok(bake.volume.length > 0);
  assert.equal(bake.table.oneForEachRoom(bake.distances).count, 1);
});

test('a room with next to no light does not lower the typical radiance', async () => {
  const darkLevels = [description.darkLevels[0], description.darkLevels[1] / 1000];
  const bake = await readBake(repack(content.subarray(0, dataBytes), { ...description, darkLevels }));
  // The walls and the sky have luminances from 0.33 to 0.97.
  assert.ok(bake.typicalRadiance > 0.33 && bake.typicalRadiance < 0.97, `${bake.typicalRadiance}`);
});

test('specula info describes a file, and refuses one that is cut, damaged, newer or of another kind', () => {
  const { faceSize, mips } = description;
  assert.match(specula('info', FIXTURE), new RegExp(`probes +2\\nradiance +${faceSize}x${faceSize}, ${mips} mips`));
  const path = join(scratch(), 'bad.specula');
  for (const [bytes, words] of [
    [fixture.subarray(0, -1), /bad.specula: it is cut short/],
    [Buffer.from(fixture).fill(0, 500, 504), /damaged/],
    [repack(content.subarray(0, dataBytes), []), /damaged/],
    [Buffer.from(fixture).fill(2, 8, 9), /version 2/],
    ['<!doctype html>', /not a file from/],
  ]) {
    writeFileSync(path, bytes);
    assert.throws(() => specula('info', path), words);
  }
});

test('a bake past the limits is refused, and writes nothing', () => {
  const path = join(scratch(), 'room.specula');
  assert.throws(() => bakeRoom(path, '--face-size', 1024), /at most 512/);
  assert.ok(!existsSync(path));
});

test('a file cut at any byte says so', async () => {
  for (let size = 0; size < fixture.length; size += size < 64 ? 1 : 97) {
    await assert.rejects(readBake(fixture.subarray(0, size)), refusal('cut', /cut short/));
  }
});

test('other files, longer ones and newer ones are told apart', async () => {
  await assert.rejects(readBake(Buffer.from('<!doctype html>')), refusal('not-specula', /web page/));
  await assert.rejects(readBake(Buffer.from('glTF')), refusal('not-specula'));
  await assert.rejects(readBake(Buffer.concat([fixture, Buffer.of(0)])), refusal('damaged', /longer/));
  await assert.rejects(readBake(Buffer.from(fixture).fill(2, 8, 9)), refusal('newer', /version 2/));
  await assert.rejects(readBake(Buffer.from(fixture).fill(255, 16, 20)), refusal('damaged', /header/));
});

test('a flipped bit is noticed', async () => {
  const random = seeded(1);
  const [headerEnd, gzipHeaderEnd] = [24, 34];
  for (let round = 0; round < headerEnd + 100; round++) {
    const file = Buffer.from(fixture);
    const at = round < headerEnd ? round : gzipHeaderEnd + Math.floor(random() * (file.length - gzipHeaderEnd));
    file[at] ^= 1 << (8 * random());
    await assert.rejects(readBake(file), { name: 'SpeculaError' });
  }
});

test('each key of the description is checked', async () => {
  for (const key of Object.keys(description)) {
    for (const wrong of [undefined, -1, 'text', [null]]) {
      const file = repack(content.subarray(0, dataBytes), { ...description, [key]: wrong });
      await assert.rejects(readBake(file), refusal('damaged', new RegExp(key)));
    }
  }
  const huge = { ...description, faceSize: 512, darkLevels: Array(256).fill(1) };
  await assert.rejects(readBake(repack(content.subarray(0, dataBytes), huge)), refusal('damaged', /past its end/));
});

test('random contents under a sound checksum are read or refused, and never throw anything else', async () => {
  const random = seeded(2);
  let refused = 0;
  for (let round = 0; round < 60; round++) {
    const data = Buffer.from(content.subarray(0, dataBytes));
    for (let i = 0; i < 1 + (round % 8); i++) data[Math.floor(random() * data.length)] = 256 * random();
    await readBake(repack(data)).catch((error) => {
      assert.equal(error.code, 'damaged', error.stack);
      refused++;
    });
  }
  assert.ok(refused > 10);
});

test('arrays that would keep a shader looping are refused', async () => {
  const { proxy, volume } = await readBake(fixture);
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >>> 7)]);
  const oneRecord = (words) => Buffer.concat([Buffer.of(1, ...number(words.byteLength)), Buffer.from(words.buffer)]);
  // The proxy's first run is its header: 16 records of 4 bytes, the first of which is 1, for its one instance.
  const proxyStart = content.lastIndexOf(Buffer.of(16, 4, 1, 255), dataBytes - volume.byteLength - proxy.byteLength);
  const withArrays = (change) => {
    const arrays = [proxy.slice(), volume.slice()];
    change(...arrays);
    return readBake(repack(Buffer.concat([content.subarray(0, proxyStart), ...arrays.map(oneRecord)])));
  };
  await withArrays(() => {});
  const firstNode = 4 * proxy[4 * proxy[2] + 15];
  const fillTable = (_, words) => words.fill(1, 4 * words[8], 4 * (words[8] + words[9] + 1));
  await assert.rejects(
    withArrays((words) => (words[firstNode + 3] = 0)),
    refusal('damaged', /out of order/),
  );
  await assert.rejects(
    withArrays((words) => (words[firstNode + 3] = 0xfffffff1)),
    refusal('damaged', /triangle/),
  );
  await assert.rejects(
    withArrays((words) => (words[1] = 1e9)),
    refusal('damaged', /lights/),
  );
  await assert.rejects(withArrays(fillTable), refusal('damaged', /no room/));
  await assert.rejects(
    withArrays((_, words) => (words[11] = 1e9)),
    refusal('damaged', /header/),
  );
});
