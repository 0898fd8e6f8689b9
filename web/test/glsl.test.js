// The generator's passes over GLSL.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { prune, rotateLoops, shortenNames, squeeze } from '../scripts/glsl.js';

test('rotated and squeezed loops take the same steps', () => {
  // These are JavaScript as well, so they can be run both ways.
  const loops = [
    'for (let i = 0; i < n; i++) { for (let k = i; k < 2; k++) { steps.push(i - -k); } }',
    'for (let i = 0; ; i++) { if (i >= n) break; steps.push(i + +n); }',
    'for (let i = 0; i < n; i++) { if (i == 1) continue; steps.push(i); }',
    'if (n < 3) while (n-- > 0) { steps.push(n); } else steps.push(-1);',
    'for (let i = 0; i < n;) steps.push(i++);',
  ];
  for (const loop of loops) {
    for (const n of [0, 1, 2, 4]) {
      const run = (code) => new Function('n', 'steps', `${code} return steps;`)(n, []);
      assert.deepEqual(run(squeeze(rotateLoops(loop))), run(loop), loop);
    }
  }
  assert.doesNotMatch(rotateLoops(loops[0]), /for/);
});

test('only what is referred to is kept, through macros and across sources', () => {
  const library = `#define SPC_TWO spc_one(2)
    #define SPC_UNUSED 3
    struct SpcUnused { int a; };
    int spc_one(int a) { return a; }
    int spc_unused() { return SPC_UNUSED; }
    int spc_called_from_outside() { return 0; }`;
  const wanted = new Set(['spc_called_from_outside']);
  const pruned = prune([library, 'void main() { SPC_TWO; }'], wanted);
  assert.deepEqual(pruned[0].match(/spc\w+/gi), ['SPC_TWO', 'spc_one', 'spc_one', 'spc_called_from_outside']);
  const [two, one, again, outside, called] = shortenNames(pruned, wanted)
    .join()
    .match(/spc\w+/gi);
  assert.deepEqual([again, outside, called], [one, 'spc_called_from_outside', two]);
  assert.notEqual(one, two);
});
