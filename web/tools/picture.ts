// What specula-web and the benchmark run in the browser, on a folder from `specula site`.
import * as THREE from 'three';

import { loadSite, type Site } from '../page/site.js';
import type { Quality } from '../src/index.js';

/** `cubecamera` is the best that three.js offers by itself: one cube, from the camera's position, through PMREM. */
export type Tier = Quality | 'cubecamera';

const CUBE_SIZE = 256;
const CUBE_BOUNCES = 2;

const renderer = new THREE.WebGLRenderer({ antialias: false, preserveDrawingBuffer: true });
const loading = loadSite(renderer);

function captureEnvironment({ scene, camera }: Site): void {
  const cube = new THREE.WebGLCubeRenderTarget(CUBE_SIZE, { type: THREE.HalfFloatType });
  const cubeCamera = new THREE.CubeCamera(camera.near, camera.far, cube);
  cubeCamera.position.copy(camera.position);
  const filter = new THREE.PMREMGenerator(renderer);
  for (let bounce = 0; bounce < CUBE_BOUNCES; bounce++) {
    cubeCamera.update(renderer, scene);
    scene.environment = filter.fromCubemap(cube.texture).texture;
  }
}

/** A sky of one colour is its own PMREM, which software WebGL would take several seconds to find. */
function skipFilteringOfEvenSky(scene: THREE.Scene): void {
  const sky = scene.environment;
  if (!(sky instanceof THREE.DataTexture)) return;
  const texels = sky.image.data as Uint16Array;
  if (texels.some((value, i) => value !== texels[i % 4])) return;
  const { texture } = new THREE.WebGLCubeRenderTarget(1).fromEquirectangularTexture(renderer, sky);
  scene.environment = Object.assign(texture, { isPMREMTexture: true, mipmaps: [{ width: 1, height: 1 }] });
}

async function setUp(tier: Tier, width: number, height: number): Promise<Site> {
  const site = await loading;
  renderer.setSize(width, height);
  site.camera.aspect = width / height;
  site.camera.updateProjectionMatrix();
  site.lighting.quality = tier === 'cubecamera' ? 'off' : tier;
  site.lighting.maxRays = Math.max(site.lighting.maxRays, width * height);
  if (tier === 'cubecamera') captureEnvironment(site);
  return site;
}

function checkErrors(): void {
  const error = renderer.getContext().getError();
  if (error) throw new Error(`WebGL error ${error}`);
}

/** Linear RGBA floats from the bottom row up, or a tone-mapped PNG, as a data URL. */
export async function draw(tier: Tier, width: number, height: number, samples: number, png: boolean): Promise<string> {
  skipFilteringOfEvenSky((await loading).scene);
  const { scene, camera } = await setUp(tier, width, height);
  const target = png
    ? null
    : new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType, samples: samples > 1 ? samples : 0 });
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  checkErrors();
  if (!target) return renderer.domElement.toDataURL();
  const pixels = new Float32Array(4 * width * height);
  renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onload = resolve;
    reader.readAsDataURL(new Blob([pixels]));
  });
  return reader.result as string;
}

/** Draws so many frames, and waits for the last. */
export async function drawFrames(tier: Tier, width: number, height: number, frames: number): Promise<void> {
  const { scene, camera } = await setUp(tier, width, height);
  const gl = renderer.getContext();
  for (let frame = 0; frame < frames; frame++) {
    renderer.render(scene, camera);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
  checkErrors();
}
