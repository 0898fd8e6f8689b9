// The room in three.js, for tests to drive inside a page. Importing it puts its functions in the global `room`.
import { loadSpecula } from 'specula';
import * as THREE from 'three';

import { cast, floorLight, PANELS, SKY, trianglesOf, VIEW } from './room.js';

const [WIDTH, HEIGHT] = [128, 96];

// The context offers only what phones do. three.js's PMREM and these tests' own target need the first.
const EXTENSIONS = ['EXT_color_buffer_float', 'WEBGL_lose_context'];
const { getExtension } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.getExtension = function (name) {
  return EXTENSIONS.includes(name) ? getExtension.call(this, name) : null;
};

const renderer = new THREE.WebGLRenderer({ logarithmicDepthBuffer: import.meta.url.endsWith('?logarithmic') });
const target = new THREE.WebGLRenderTarget(WIDTH, HEIGHT, {
  type: THREE.FloatType,
  minFilter: THREE.NearestFilter,
  magFilter: THREE.NearestFilter,
});
const camera = new THREE.PerspectiveCamera(VIEW.fov, WIDTH / HEIGHT, 0.05, 100);
camera.position.fromArray(VIEW.eye);
camera.lookAt(...VIEW.target);
camera.updateMatrixWorld();

const root = new THREE.Group().add(camera);
const scene = new THREE.Scene().add(root);
let floor;
for (const panel of PANELS) {
  const geometry = new THREE.BufferGeometry().setAttribute(
    'position',
    new THREE.Float32BufferAttribute(trianglesOf(panel), 3),
  );
  geometry.computeVertexNormals();
  const unlit =
    panel.colour && new THREE.MeshBasicMaterial({ color: new THREE.Color(...panel.colour), side: THREE.DoubleSide });
  const mesh = new THREE.Mesh(geometry, unlit ?? new THREE.MeshPhysicalMaterial({ specularIntensity: 0 }));
  if (!unlit) floor = mesh;
  root.add(mesh);
}

/** The floor's pixels on a coarse grid, away from its edges and from edges in its mirror image. */
const samples = [];
for (let y = 2; y < HEIGHT; y += 4) {
  for (let x = 2; x < WIDTH; x += 4) {
    const [middle, ...around] = [
      [0, 0],
      [-2, -2],
      [2, -2],
      [-2, 2],
      [2, 2],
    ].map(([right, up]) => {
      const onScreen = new THREE.Vector3((2 * (x + right + 0.5)) / WIDTH - 1, (2 * (y + up + 0.5)) / HEIGHT - 1, 0);
      const sight = onScreen.unproject(camera).sub(camera.position).normalize().toArray();
      const { panel, point } = cast(VIEW.eye, sight) ?? {};
      return panel?.colour === null ? { pixel: y * WIDTH + x, point, sight, image: floorLight(point, sight, 0) } : null;
    });
    if (middle && around.every((other) => other?.image === middle.image)) samples.push(middle);
  }
}

function createSky(colour) {
  const texels = Uint16Array.from({ length: 4 * 64 * 32 }, (_, i) => THREE.DataUtils.toHalfFloat(colour[i % 4] ?? 1));
  const sky = new THREE.DataTexture(
    texels,
    64,
    32,
    THREE.RGBAFormat,
    THREE.HalfFloatType,
    THREE.EquirectangularReflectionMapping,
  );
  sky.magFilter = sky.minFilter = THREE.LinearFilter;
  sky.needsUpdate = true;
  return sky;
}

/** Each sky is kept, since three.js takes seconds to filter one in software. */
const skies = {};
const setSky = (colour) => (scene.environment = skies[colour] ??= createSky(colour));

/** White metal of a roughness, or white matte for null. */
function setFinish(roughness) {
  Object.assign(floor.material, { roughness: roughness ?? 1, metalness: roughness === null ? 0 : 1 });
}

/** The colour at each sample. */
function draw() {
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  const pixels = new Float32Array(4 * WIDTH * HEIGHT);
  renderer.readRenderTargetPixels(target, 0, 0, WIDTH, HEIGHT, pixels);
  const error = renderer.getContext().getError();
  if (error) throw new Error(`WebGL error ${error}`);
  return samples.flatMap(({ pixel }) => [...pixels.subarray(4 * pixel, 4 * pixel + 3)]);
}

const sum = (values) => values.reduce((total, value) => total + value);

/** The mean absolute difference, as a share of the mean of what was wanted. */
const difference = (shown, wanted) => sum(shown.map((value, i) => Math.abs(value - wanted[i]))) / sum(wanted);

const truth = (roughness, sky) => samples.flatMap(({ point, sight }) => floorLight(point, sight, roughness, sky));

function errorAt(roughness, sky) {
  setFinish(roughness);
  return difference(draw(), truth(roughness, sky));
}

setSky(SKY);
const load = (source = '/room.specula', options = {}) => loadSpecula(source, renderer, options);
globalThis.room = {
  THREE,
  renderer,
  scene,
  root,
  camera,
  floor,
  SKY,
  load,
  setSky,
  setFinish,
  draw,
  truth,
  errorAt,
  difference,
  sum,
};
