// The page of a site. It draws only when something has changed.
import { Raycaster, Vector2, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import type { Quality } from '../src/index.js';
import { loadSite, type Site } from './site.js';
import { WalkControls } from './walk.js';

const MAX_PIXEL_RATIO = 2;

/** After a stall, the camera moves no further than in this many seconds. */
const MAX_STEP_SECONDS = 0.1;

/** The camera orbits a point this share of the way to what it faces, so that in a room it stays inside. */
const ORBIT_SHARE = 0.5;

function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

const view = element('view', HTMLCanvasElement);
const settings = element('settings', HTMLFormElement);
const progress = element('progress', HTMLProgressElement);
const steps = element('steps', HTMLElement);
const choice = (name: string) => settings.elements.namedItem(name) as RadioNodeList;

/** An empty text hides the message. */
function say(text: string): void {
  element('status', HTMLElement).textContent = text;
  element('loading', HTMLElement).hidden = !text;
}

function aimOrbit(orbit: OrbitControls, { scene, camera, bounds }: Site): void {
  const caster = new Raycaster();
  camera.updateMatrixWorld();
  caster.setFromCamera(new Vector2(), camera);
  const toCentre = camera.position.distanceTo(bounds.center);
  const ahead = caster.intersectObject(scene).at(0)?.distance ?? bounds.radius;
  caster.ray.at(toCentre > bounds.radius ? toCentre : ORBIT_SHARE * ahead, orbit.target);
  orbit.update();
}

function run(renderer: WebGLRenderer, site: Site): void {
  const { scene, camera, lighting, mixer, index } = site;
  // New controls turn the camera towards the origin.
  const facing = camera.quaternion.clone();
  const orbit = new OrbitControls(camera, view);
  camera.quaternion.copy(facing);
  const walk = new WalkControls(camera, view, steps.querySelectorAll('button'));
  let changed = true;
  const redraw = () => {
    changed = true;
  };
  const followSettings = () => {
    lighting.quality = choice('quality').value as Quality;
    walk.enabled = choice('camera').value === 'walk';
    if (!walk.enabled && !orbit.enabled) aimOrbit(orbit, site);
    orbit.enabled = steps.hidden = !walk.enabled;
    if (walk.enabled) view.focus();
    redraw();
  };
  const resize = () => {
    renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    renderer.setSize(view.clientWidth, view.clientHeight, false);
    camera.aspect = view.clientWidth / view.clientHeight;
    camera.updateProjectionMatrix();
    redraw();
  };
  const updateShadows = () => {
    renderer.shadowMap.autoUpdate = mixer !== null;
    renderer.shadowMap.needsUpdate = true;
    redraw();
  };

  const automatic = matchMedia('(pointer: coarse)').matches ? 'shape' : 'mesh';
  choice('quality').value = index.quality === 'auto' ? automatic : index.quality;
  orbit.enabled = settings.hidden = false;
  for (const step of [resize, followSettings, updateShadows]) step();
  addEventListener('resize', resize);
  settings.addEventListener('change', followSettings);
  orbit.addEventListener('change', redraw);
  view.addEventListener('webglcontextrestored', updateShadows);

  let before = performance.now();
  renderer.setAnimationLoop((now) => {
    const seconds = Math.max(Math.min((now - before) / 1000, MAX_STEP_SECONDS), 0);
    before = now;
    mixer?.update(seconds);
    if (!walk.update(seconds) && !changed && !mixer) return;
    changed = false;
    renderer.render(scene, camera);
    say('');
  });
}

try {
  say('Loading');
  const renderer = new WebGLRenderer({ canvas: view, antialias: true });
  const site = await loadSite(renderer, (share) => (progress.value = share));
  document.title = element('title', HTMLElement).textContent = site.index.title ?? document.title;
  progress.value = 1;
  say('Compiling shaders');
  run(renderer, site);
} catch (error) {
  progress.hidden = true;
  say(`The scene cannot be shown. ${error instanceof Error ? error.message : String(error)}`);
}
