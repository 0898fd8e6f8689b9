// The sizes of the package and of a bake, and each tier's frame time: bench.js SCENE [OPTIONS OF specula site]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { scratch, writeRoom } from '../test/bake_room.js';
import { WEB } from './command.js';
import { withSite } from './with_site.js';

const TIERS = ['off', ...(process.env.TIERS ?? 'shape,distance,mesh').split(',')];
const [WIDTH, HEIGHT] = (process.env.SIZE ?? '640x360').split('x').map(Number);
const ROUNDS = Number(process.env.ROUNDS ?? 5);

/** A round draws a tier for at least this long, since CPU time is counted in ticks of 10 ms. */
const MIN_ROUND_MS = 1000;

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

const packed = gzipSync(readFileSync(join(WEB, 'dist/specula.min.js'))).length;
console.log(`The package, minified and gzipped: ${(packed / 1024).toFixed(1)} KiB`);

const words = process.argv.length > 2 ? process.argv.slice(2) : writeRoom(scratch());
await withSite(words, async (call, browser, site) => {
  console.log(`The bake: ${(readFileSync(join(site, 'lighting.specula')).length / 2 ** 20).toFixed(2)} MiB`);
  // Software WebGL runs in the browser's processes, whose CPU time does not depend on the machine's other load.
  const session = await browser.newBrowserCDPSession();
  const now = async () => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return [performance.now(), 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)];
  };
  const timeFrame = async (tier) => {
    await call('drawFrames', tier, WIDTH, HEIGHT, 1); // compiles its shaders
    const start = await now();
    let frames = 0;
    for (; performance.now() - start[0] < MIN_ROUND_MS; frames += frames || 1) {
      await call('drawFrames', tier, WIDTH, HEIGHT, frames || 1);
    }
    return (await now()).map((end, k) => (end - start[k]) / frames);
  };
  // The tiers take turns, so that a change in the machine's load falls on them alike.
  const rounds = Array.from({ length: ROUNDS }, () => ({}));
  for (const round of rounds) for (const tier of TIERS) round[tier] = await timeFrame(tier);
  console.log(`A frame at ${WIDTH}x${HEIGHT}, as the median of ${ROUNDS} rounds, and against the environment map's:`);
  for (const tier of TIERS) {
    const [wall, cpu] = [0, 1].map((k) => {
      const ratios = rounds.map((round) => round[tier][k] / round.off[k]);
      const range = [Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2)).join(' to ');
      return `${median(rounds.map((round) => round[tier][k])).toFixed(1)} ms, ${median(ratios).toFixed(2)} times (${range})`;
    });
    console.log(`${tier.padEnd(9)} ${wall}; CPU time ${cpu}`);
  }
});
