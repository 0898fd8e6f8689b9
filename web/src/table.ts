// The probes' records, the smaller set that the shape tier uses, and a grid of clusters over either.
import { type Cubes, storedDistance } from './atlas.js';
import type { Triple } from './description.js';
import { expect } from './errors.js';
import * as layout from './generated.js';

const HEADER_WORDS = 64;
const RECORD_WORDS = 4 * layout.RECORD_VECTORS;

/** Clusters along each axis. */
const GRID_SIDE = 16;

/** The include slices depth by its logarithm, which is nearly even this many of the grid's widths from 0. */
const DEPTH_OFFSET = 4;

/**
 * The shape tier merges a box into one that holds this share of it, and sees either its capture position or as much of
 * it. Less joins rooms through their doors; more costs time, and leaves patches where a small box wins.
 */
const MIN_SHARED_VOLUME = 0.6;

class Probe {
  readonly floats: Float32Array;

  constructor(readonly words: Uint32Array) {
    this.floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }

  has(flag: number): boolean {
    return (this.words[layout.RECORD_FLAGS] & flag) !== 0;
  }

  triple(word: number): Triple {
    return [this.floats[word], this.floats[word + 1], this.floats[word + 2]];
  }

  /** Half the sides of the box around its shape, along the shape's axes. */
  get halfSize(): Triple {
    return this.triple(layout.RECORD_EXTENT).map((half) => half + this.floats[layout.RECORD_RADIUS]) as Triple;
  }

  /** A point's coordinate along one of its shape's axes. */
  along([x, y, z]: Triple, axis: number): number {
    const row = layout.RECORD_TO_SHAPE + 4 * axis;
    return this.floats[row] * x + this.floats[row + 1] * y + this.floats[row + 2] * z + this.floats[row + 3];
  }

  /** Metres from a point to its shape, as spc_outside gives them. */
  outside(point: Triple): number {
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      squared += Math.max(Math.abs(this.along(point, k)) - this.floats[layout.RECORD_EXTENT + k], 0) ** 2;
    }
    return Math.sqrt(squared) - this.floats[layout.RECORD_RADIUS];
  }

  /** A copy whose box also holds the others'. */
  grownOver(others: Probe[]): Probe {
    const grown = new Probe(this.words.slice());
    const corners = [this, ...others].flatMap((probe) => probe.lattice([-1, 1]));
    for (const k of others.length ? [0, 1, 2] : []) {
      const places = corners.map((corner) => this.along(corner, k));
      const [low, high] = [Math.min(...places), Math.max(...places)];
      grown.floats[layout.RECORD_TO_SHAPE + 4 * k + 3] -= (low + high) / 2;
      grown.floats[layout.RECORD_EXTENT + k] = (high - low) / 2;
    }
    return grown;
  }

  /** Points on a lattice through the box around its shape, grown by `margin`, at these shares of its half sides. */
  lattice(shares: number[], margin = 0): Triple[] {
    const half = this.halfSize;
    const row = (k: number, column: number) => this.floats[layout.RECORD_TO_SHAPE + 4 * k + column];
    const toWorld = (at: Triple) =>
      [0, 1, 2].map((axis) =>
        at.reduce((sum, share, k) => sum + (share * (half[k] + margin) - row(k, 3)) * row(k, axis), 0),
      );
    return shares.flatMap((x) => shares.flatMap((y) => shares.map((z) => toWorld([x, y, z]) as Triple)));
  }

  /** Whether it could stand in for another, which is in the same room. */
  covers(other: Probe, distances: Cubes['distances']): boolean {
    const alike = [layout.RECORD_RANK, layout.RECORD_INTENSITY, layout.RECORD_RECEIVE_MASK];
    if (this.has(layout.SPC_RECORD_SPHERE) || other.has(layout.SPC_RECORD_SPHERE)) return false;
    if (other.has(layout.SPC_RECORD_DIFFUSE) && !this.has(layout.SPC_RECORD_DIFFUSE)) return false;
    if (alike.some((word) => this.words[word] !== other.words[word])) return false;
    const sees = (point: Triple) => {
      const offset = point.map((at, k) => at - this.floats[layout.RECORD_CAPTURE + k]) as Triple;
      const sight = storedDistance(distances, this.floats[layout.RECORD_CUBE], offset, 1);
      return sight * this.floats[layout.RECORD_RANGE] >= Math.hypot(...offset);
    };
    const points = other.lattice([-0.8, -0.4, 0, 0.4, 0.8]);
    const held = points.filter((point) => this.outside(point) <= 0);
    const shared = sees(other.triple(layout.RECORD_CAPTURE)) ? held : held.filter(sees);
    return shared.length >= MIN_SHARED_VOLUME * points.length;
  }
}

export class Table {
  constructor(
    private readonly probes: Probe[],
    /** A record's index, or SPC_NO_RECORD. */
    readonly fallback: number,
    readonly flags: number,
  ) {}

  static read(words: Uint32Array, cubeCount: number): Table {
    const [count, flags, fallback] = words;
    expect(
      count > 0 && count <= cubeCount && words.length === HEADER_WORDS + RECORD_WORDS * count,
      'its table has the wrong size',
    );
    expect(fallback < count || fallback === layout.SPC_NO_RECORD, 'its fallback probe is missing');
    const probes = Array.from(
      { length: count },
      (_, i) => new Probe(words.slice(HEADER_WORDS + RECORD_WORDS * i).slice(0, RECORD_WORDS)),
    );
    const integers = [layout.RECORD_RECEIVE_MASK, layout.RECORD_RANK, layout.RECORD_FLAGS, layout.RECORD_POOL];
    for (const { floats, words: record } of probes) {
      const finite = floats
        .subarray(0, layout.RECORD_NEIGHBOURS)
        .every((value, k) => integers.includes(k) || Math.abs(value) < 1e30);
      const cube = floats[layout.RECORD_CUBE];
      expect(
        finite && floats[layout.RECORD_RANGE] > 0 && Number.isInteger(cube) && cube >= 0 && cube < cubeCount,
        'a probe is out of range',
      );
      const neighbours = new Uint16Array(record.buffer, 4 * layout.RECORD_NEIGHBOURS, layout.SPC_MAX_NEIGHBOURS);
      expect(
        neighbours.every((other) => other < count || other === layout.SPC_NO_RECORD),
        "a probe's neighbour is missing",
      );
    }
    return new Table(probes, fallback, flags & layout.SPC_TABLE_NO_SKY);
  }

  get count(): number {
    return this.probes.length;
  }

  get records(): Uint32Array {
    return Uint32Array.from(this.probes.flatMap((probe) => [...probe.words]));
  }

  /** Radiance per stored unit, by cube. */
  scaleOf(cube: number): number {
    return this.probes.find(({ floats }) => floats[layout.RECORD_CUBE] === cube)?.floats[layout.RECORD_SCALE] ?? 1;
  }

  /**
   * Placement puts several probes in a furnished room, to see behind things. Box projection gains nothing from that,
   * so this keeps about one for each room: a large one that was captured near its middle, grown over the rest.
   */
  oneForEachRoom(distances: Cubes['distances']): Table {
    const offCentre = (probe: Probe) => {
      const [centre] = probe.lattice([0]);
      const offset = Math.hypot(...probe.triple(layout.RECORD_CAPTURE).map((at, k) => at - centre[k]));
      return (1 + offset / Math.hypot(...probe.halfSize)) / Math.hypot(...probe.halfSize);
    };
    const diffuse = (probe: Probe) => Number(probe.has(layout.SPC_RECORD_DIFFUSE));
    const fallback = this.probes[this.fallback] as Probe | undefined;
    const rooms = new Map<Probe, Probe[]>();
    for (const probe of [...this.probes].sort((a, b) => diffuse(b) - diffuse(a) || offCentre(a) - offCentre(b))) {
      const room = [...rooms].find(([kept]) => probe !== fallback && kept.covers(probe, distances));
      if (room) room[1].push(probe);
      else rooms.set(probe, []);
    }
    const kept = this.probes.filter((probe) => rooms.has(probe));
    const grown = kept.map((probe) => probe.grownOver(rooms.get(probe) ?? []));
    return new Table(grown, fallback ? kept.indexOf(fallback) : layout.SPC_NO_RECORD, this.flags);
  }

  /** Clusters as spc_table_header describes them, but fixed in the scene, so that every camera shares them. */
  cluster(): Clusters {
    const reach = (probe: Probe) => probe.floats[layout.RECORD_BLEND_DISTANCE];
    const corners = this.probes.flatMap((probe) => probe.lattice([-1, 1], reach(probe)));
    const low = [0, 1, 2].map((k) => Math.min(...corners.map((corner) => corner[k])));
    const size = [0, 1, 2].map((k) => Math.max(...corners.map((corner) => corner[k] - low[k]), 1e-6));
    const octaves = Math.log2(1 + 1 / DEPTH_OFFSET);
    const edge = (axis: number, cell: number) =>
      low[axis] + size[axis] * (axis < 2 ? cell / GRID_SIDE : DEPTH_OFFSET * (2 ** ((octaves * cell) / GRID_SIDE) - 1));

    const stride = 1 + Math.ceil(this.count / 32);
    const words = new Uint32Array(GRID_SIDE ** 3 * stride);
    for (let i = 0; i < GRID_SIDE ** 3; i++) {
      const cell = [0, 1, 2].map((k) => Math.floor(i / GRID_SIDE ** k) % GRID_SIDE);
      const centre = cell.map((at, k) => (edge(k, at) + edge(k, at + 1)) / 2) as Triple;
      const radius = Math.hypot(...cell.map((at, k) => centre[k] - edge(k, at)));
      this.probes.forEach((probe, record) => {
        if (probe.outside(centre) > radius + reach(probe)) return;
        words[stride * i] |= 1 << (record >> 5);
        words[stride * i + 1 + (record >> 5)] |= 1 << (record & 31);
      });
    }
    const toCluster = [
      [1 / size[0], 0, 0, -low[0] / size[0]],
      [0, 1 / size[1], 0, -low[1] / size[1]],
      [0, 0, 0, 1],
      [0, 0, 1 / (DEPTH_OFFSET * size[2]), 1 - low[2] / (DEPTH_OFFSET * size[2])],
    ];
    return {
      words,
      toCluster,
      slices: [GRID_SIDE / octaves, 0, 0, 0],
      grid: [GRID_SIDE, GRID_SIDE, GRID_SIDE, stride],
    };
  }
}

export interface Clusters {
  words: Uint32Array;
  toCluster: number[][];
  slices: number[];
  grid: number[];
}
