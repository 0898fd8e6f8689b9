// `specula site`, its page at a phone's size, and specula-web.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { launch, open, serve } from '../tools/browser.js';
import { specula, WEB } from '../tools/command.js';
import { FIXTURE, scratch, writeRoom } from './bake_room.js';
import { cast, floorLight, VIEW } from './room.js';

const NAME = '<img src=x onerror=alert(1)> & "room".gltf';
const CAMERA = [`--eye=${VIEW.eye}`, `--target=${VIEW.target}`, '--fov', VIEW.fov];

const averageOf = (image) => /Avg: (\S+) (\S+) (\S+)/.exec(execFileSync('oiiotool', ['--stats', image])).slice(1);

const folder = scratch();
const site = join(folder, 'site');
const room = writeRoom(folder, NAME, (document) => (document.images = [{ uri: 'unused, and missing.png' }]));
specula('site', ...room, ...CAMERA, '--face-size', 32, '--bounces', 1, '--diffuse', 'probes', '-o', site);

test('the page works on a phone, under any path, and shows names as text', async (context) => {
  const browser = await launch();
  const server = await serve({ '/some/path/': site });
  context.after(() => Promise.all([browser.close(), server.close()]));
  const phone = { viewport: { width: 320, height: 480 }, hasTouch: true, isMobile: true };
  const { page, problems } = await open(browser, `${server.url}some/path/`, phone);
  await page.locator('#loading').waitFor({ state: 'hidden' });
  assert.equal(await page.textContent('#title'), NAME);
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.evaluate(() => document.getElementById('progress').value), 1);
  assert.ok(await page.getByLabel('Shape').isChecked());

  const picture = async () => {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    return (await page.screenshot({ clip: { x: 0, y: 200, width: 320, height: 48 } })).toString('base64');
  };
  const drag = async () => {
    await page.mouse.move(100, 150);
    await page.mouse.down();
    await page.mouse.move(130, 150);
    await page.mouse.up();
  };
  const walk = async () => {
    await page.getByLabel('Walk').check();
    await page.getByLabel('Forward').hover();
    await page.mouse.down();
    await picture();
    await page.mouse.up();
  };
  const choose = (tier) => () => page.getByLabel(tier).check();
  const pictures = [await picture()];
  for (const act of [choose('Mesh'), choose('Environment map'), choose('Shape'), drag, walk, drag]) {
    await act();
    pictures.push(await picture());
  }
  assert.ok(pictures[3] === pictures[0]);
  assert.equal(new Set(pictures).size, pictures.length - 1);
  for (const control of await page.locator('input, button').all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 320 && y + height <= 480 && height >= 44);
  }
  assert.deepEqual(problems, []);

  // The camera starts as the site says: here, facing a green wall that is 1.2 m off and away from the origin.
  const index = JSON.parse(readFileSync(join(site, 'site.json')));
  const camera = { ...index.camera, forward: [1, 0, 0], up: [0, 1, 0] };
  writeFileSync(join(site, 'site.json'), JSON.stringify({ ...index, camera, exposure: -3 }));
  await page.reload();
  await page.locator('#loading').waitFor({ state: 'hidden' });
  const middle = join(folder, 'middle.png');
  await page.screenshot({ path: middle, clip: { x: 160, y: 240, width: 1, height: 1 } });
  const encoded = [0.2, 1, 0.2].map((light) => 1.055 * (light / 8) ** (1 / 2.4) - 0.055);
  averageOf(middle).forEach((value, k) => assert.ok(Math.abs(value / 255 - encoded[k]) < 0.01, `${value}`));

  rmSync(join(site, 'lighting.specula'));
  await page.reload();
  await page.getByText('lighting.specula: the server answered 404').waitFor();
});

test("a site replaces an earlier one's files and no others, and a failure leaves it", () => {
  writeFileSync(join(site, 'CNAME'), 'mine');
  specula('site', room[0], '--probes', FIXTURE, '--sky', 'none', '-o', site);
  assert.equal(readFileSync(join(site, 'CNAME'), 'utf8'), 'mine');
  assert.ok(!existsSync(join(site, 'sky.exr')));
  const files = readdirSync(site);
  writeFileSync(join(folder, 'cut.specula'), readFileSync(FIXTURE).subarray(0, 99));
  assert.throws(() => specula('site', room[0], '--probes', join(folder, 'cut.specula'), '-o', site), /cut short/);
  assert.deepEqual(readdirSync(site), files);
  assert.deepEqual(readFileSync(join(site, 'lighting.specula')), readFileSync(FIXTURE));
});

test('render says that it cannot use a bake for the web', () => {
  assert.throws(
    () => specula('render', room[0], '--probes', FIXTURE, '-o', join(folder, 'a.png')),
    /only 'specula site'/,
  );
});

test("a site's scene has the materials of --variant", () => {
  const [scene] = writeRoom(scratch(), 'room.gltf', (document) => {
    document.extensionsUsed.push('KHR_materials_variants');
    document.extensions = { KHR_materials_variants: { variants: [{ name: 'day' }, { name: 'night' }] } };
    const mappings = [3, 4].map((material, variant) => ({ material, variants: [variant] }));
    document.meshes[0].primitives[0].extensions = { KHR_materials_variants: { mappings } };
  });
  specula('site', scene, '--probes', FIXTURE, '--sky', 'none', '--variant', 'night', '-o', site);
  const [first, second] = JSON.parse(readFileSync(join(site, 'scene.gltf'))).meshes[0].primitives;
  assert.deepEqual([first.material, second.material], [4, 1]);
});

test('specula-web draws the floor under the middle of the picture, with another building 10 km off', () => {
  const room = writeRoom(scratch(), 'room.gltf', (document) => {
    document.scenes[0].nodes.push(document.nodes.push({ mesh: 0, translation: [1e4, 0, 0] }) - 1);
  });
  const image = join(folder, 'middle.exr');
  const words = [...room, '--probes', FIXTURE, ...CAMERA, '--fov', 1, '--size', '1x1', '--samples', 1, '-o', image];
  execFileSync(join(WEB, 'tools/specula-web'), ['render', ...words.map(String)]);
  const offset = VIEW.target.map((at, k) => at - VIEW.eye[k]);
  const sight = offset.map((along) => along / Math.hypot(...offset));
  const wanted = floorLight(cast(VIEW.eye, sight).point, sight, 0);
  const shown = averageOf(image);
  shown.forEach((value, k) => assert.ok(Math.abs(value - wanted[k]) < 0.1, `${shown}, not ${wanted}`));
});

test('a floor that is seen from its back, and has no normals, does not shadow itself', () => {
  const [LUX, CANDELAS, HEIGHT, TILT] = [1000, 4000, 2, 0.6];
  const [scene] = writeRoom(scratch(), 'room.gltf', (document) => {
    const lights = [
      { type: 'directional', intensity: LUX, color: [1, 0, 0] },
      { type: 'point', intensity: CANDELAS, color: [0, 1, 0] },
    ];
    const [turn, light] = [(TILT - Math.PI / 2) / 2, (index) => ({ KHR_lights_punctual: { light: index } })];
    document.extensionsUsed.push('KHR_lights_punctual');
    document.extensions = { KHR_lights_punctual: { lights } };
    document.meshes[0].primitives = [document.meshes[0].primitives[2]];
    document.materials[2].pbrMetallicRoughness = { metallicFactor: 0 };
    document.scenes[0].nodes = [0, 1, 2];
    document.nodes = [
      { mesh: 0, rotation: [1, 0, 0, 0] },
      { rotation: [Math.sin(turn), 0, 0, Math.cos(turn)], extensions: light(0) },
      { translation: [HEIGHT * Math.tan(TILT), HEIGHT, 0], extensions: light(1) },
    ];
  });
  const image = join(folder, 'lit.exr');
  const words = [scene, '--probes', FIXTURE, '--eye=0,2,1', '--target=0,0,0', '--fov', 2, '--size', '8x8', '-o', image];
  execFileSync(join(WEB, 'tools/specula-web'), ['render', ...words.map(String), '--sky=none', '--parallax=off']);
  const wanted = [LUX, CANDELAS * (Math.cos(TILT) / HEIGHT) ** 2].map((lux) => (lux * Math.cos(TILT)) / Math.PI);
  const shown = averageOf(image);
  wanted.forEach((value, k) => assert.ok(Math.abs(shown[k] / value - 1) < 0.05, `${shown}, not ${wanted}`));
});
