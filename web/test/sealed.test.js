// A sealed room with no light in it, under a bright sky, is black.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { BoxGeometry, CylinderGeometry } from 'three';

import { withSite } from '../tools/with_site.js';
import { scratch } from './bake_room.js';

const SKY = 100;

function createWalls() {
  const walls = new BoxGeometry(3, 2, 3).translate(0, 1, 0).scale(-1, 1, 1);
  walls.computeVertexNormals();
  return walls;
}

/** Its normals lean down as a rounded foot's do, and point at the floor. */
function createPot() {
  const pot = new CylinderGeometry(0.3, 0.25, 0.3, 12).translate(0, 0.15, 0);
  for (let i = 0; i < pot.attributes.normal.count; i++) pot.attributes.normal.setY(i, -3);
  pot.normalizeNormals();
  return pot;
}

/** The walls have no thickness. The rails along one of them are thinner than a pixel, and seen nearly edge on. */
const MESHES = [
  createWalls(),
  createPot(),
  ...[0.5, 0.7, 0.9, 1.1].map((height) => new BoxGeometry(2.9, 0.02, 0.04).translate(0, height, -1.48)),
];

function writeScene(path) {
  const arrays = MESHES.flatMap((mesh) => ['position', 'normal'].map((name) => mesh.toNonIndexed().attributes[name]));
  const attributes = (i) => ({ POSITION: 2 * i, NORMAL: 2 * i + 1 });
  const limit = (array, pick) => [0, 1, 2].map((axis) => pick(...array.filter((_, i) => i % 3 === axis)));
  const document = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: MESHES.map((_, i) => ({ attributes: attributes(i), material: 0 })) }],
    materials: [
      {
        doubleSided: true,
        pbrMetallicRoughness: { baseColorFactor: [0.5, 0.5, 0.5, 1], metallicFactor: 0.5, roughnessFactor: 0.2 },
      },
    ],
    accessors: arrays.map(({ array, count }, bufferView) => ({
      bufferView,
      componentType: 5126,
      count,
      type: 'VEC3',
      min: limit(array, Math.min),
      max: limit(array, Math.max),
    })),
    bufferViews: arrays.map(({ array }, buffer) => ({ buffer, byteLength: array.byteLength })),
    buffers: arrays.map(({ array }) => ({
      byteLength: array.byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(array.buffer).toString('base64')}`,
    })),
  };
  writeFileSync(path, JSON.stringify(document));
}

test('no sky shows at feet, in creases or at multisampled edges', async () => {
  const folder = scratch();
  const [scene, probes] = ['room.gltf', 'probes.json'].map((name) => join(folder, name));
  writeScene(scene);
  writeFileSync(
    probes,
    JSON.stringify({ version: 1, probes: [{ shape: 'box', position: [0, 1, 0], size: [3, 2, 3] }] }),
  );
  const bake = ['--probes', probes, '--sky', [SKY, SKY, SKY], '--face-size', 32, '--volume-rays', 128];
  const url = await withSite([scene, ...bake, '--eye=0.6,0.8,1', '--target=0,0.3,0'], (call) =>
    call('draw', 'mesh', 128, 96, 4, false),
  );
  const pixels = new Float32Array(new Uint8Array(Buffer.from(url.split(',')[1], 'base64')).buffer);
  const lit = pixels.filter((value, i) => i % 4 < 3 && !(value < SKY / 1000));
  assert.deepEqual([pixels.length, lit.length], [4 * 128 * 96, 0]);
});
