// A file's contents, decoded and checked. Nothing here needs three.js or a GPU.
import { CubeReader, type Cubes, leastCubeBytes } from './atlas.js';
import { checkProxy, checkVolume } from './check_arrays.js';
import { Decoder } from './coding.js';
import { unpack } from './container.js';
import { checkDescription, type Description } from './description.js';
import { expect } from './errors.js';
import { Table } from './table.js';

export interface Bake extends Cubes {
  description: Description;
  table: Table;
  /** The median probe's geometric mean of what it sees; 0 if they see only black. */
  typicalRadiance: number;
  proxy: Uint32Array;
  /** Empty if there is no irradiance volume. */
  volume: Uint32Array;
}

/** Milliseconds of decoding after which the page gets a turn. */
const MAX_BUSY_MS = 30;

/** A probe's dark level is this many times under its typical light, and is the least half float if it sees none. */
const TYPICAL_PER_DARK = 16;
const MIN_DARK_LEVEL = 2 ** -24;

/** A median, since rooms with no window would pull a mean far down. */
function findTypicalRadiance(darkLevels: number[], table: Table): number {
  const lit = darkLevels.flatMap((dark, cube) => (dark > MIN_DARK_LEVEL ? [dark * table.scaleOf(cube)] : []));
  return lit.length ? TYPICAL_PER_DARK * lit.sort((a, b) => a - b)[lit.length >> 1] : 0;
}

export async function readBake(file: Uint8Array, signal?: AbortSignal): Promise<Bake> {
  const content = await unpack(file);
  const description = checkDescription(content.description);
  expect(leastCubeBytes(description) <= content.data.length, 'its cubes run past its end');
  const decoder = new Decoder(content.data);
  const cubes = new CubeReader(description);
  const cubeCount = description.darkLevels.length;
  for (let layer = 0, since = performance.now(); layer < cubeCount; layer++) {
    cubes.readProbe(decoder, layer);
    if (performance.now() - since < MAX_BUSY_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    since = performance.now();
  }
  const table = Table.read(decoder.vectors(description.tableVectors), cubeCount);
  const proxy = decoder.vectors(description.proxyVectors);
  const volume = decoder.vectors(description.volumeVectors);
  expect(decoder.remaining === 0, 'it holds more than it describes');
  checkProxy(proxy);
  const typicalRadiance = findTypicalRadiance(description.darkLevels, table);
  if (volume.length) checkVolume(volume);
  return { description, light: cubes.light, distances: cubes.distances, table, proxy, volume, typicalRadiance };
}
