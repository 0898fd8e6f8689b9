// Loads what `specula site` wrote into a three.js scene.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

import { loadSpecula, type Quality, type SpeculaLighting } from '../src/index.js';

/** site.json. Lengths are in metres, and the field of view in degrees. */
export interface SiteIndex {
  title: string | null;
  files: string[];
  camera: { position: number[]; forward: number[]; up: number[]; fov: number };
  exposure: number | null;
  quality: Quality | 'auto';
  scale: number;
  lightScale: number;
  time: number;
  clips: number[];
}

export interface Site {
  index: SiteIndex;
  scene: THREE.Scene;
  camera: THREE.PerspectiveCamera;
  lighting: SpeculaLighting;
  bounds: THREE.Sphere;
  /** Null if nothing moves. */
  mixer: THREE.AnimationMixer | null;
}

/** Each shadow takes a texture unit from every material. */
const MAX_SHADOWS = 2;
const SHADOW_SIZE = 2048;

/**
 * A caster is pushed back by its change in depth over this many of a shadow's texels. Less shows stripes; more lets
 * light under walls. A lift along the normal would bury a floor that is seen from its back.
 */
const SHADOW_OFFSET = { polygonOffset: true, polygonOffsetFactor: 3, polygonOffsetUnits: 16 };

/**
 * The near plane lies this many times nearer than the far one, but no farther than the second, or the third's share of
 * the way to a scene that is seen from outside. Nearer makes surfaces fight; farther cuts a room that has wide grounds.
 */
const FAR_PER_NEAR = 5000;
const INDOOR_NEAR_METRES = 0.05;
const NEAR_SHARE_OUTSIDE = 0.01;

/** Of the progress bar, the share for the bake's bytes. The rest counts the scene's files. */
const BAKE_SHARE = 0.4;

/** The scene's typical light is shown at this level. */
const MIDDLE_GREY = 0.18;

/** A lamp's shadow is also looked up this share of the way towards it, as its taps lie on a sphere and not a plane. */
const LAMP_PULL = 0.015;
THREE.ShaderChunk.shadowmap_vertex = THREE.ShaderChunk.shadowmap_vertex.replace(
  'pointShadowMatrix[ i ] *',
  `${1 - LAMP_PULL} * $&`,
);

// The command's curve: Khronos PBR Neutral with its toe cancelled, since that would turn a room's dark walls black.
THREE.ShaderChunk.tonemapping_pars_fragment = THREE.ShaderChunk.tonemapping_pars_fragment.replace(
  /vec3 CustomToneMapping[^}]*}/,
  `vec3 CustomToneMapping(vec3 color) {
    float least = clamp(toneMappingExposure * min(color.r, min(color.g, color.b)), 0.0, 0.04);
    return NeutralToneMapping(color + (0.4 * sqrt(least) - least) / toneMappingExposure);
  }`,
);

function fitShadow(light: THREE.DirectionalLight | THREE.SpotLight | THREE.PointLight, bounds: THREE.Sphere): void {
  const { center, radius } = bounds;
  light.castShadow = true;
  light.shadow.mapSize.setScalar(light instanceof THREE.PointLight ? SHADOW_SIZE / 4 : SHADOW_SIZE);
  const reach = radius + light.getWorldPosition(new THREE.Vector3()).distanceTo(center);
  const frustum =
    light instanceof THREE.DirectionalLight
      ? { left: -reach, right: reach, top: reach, bottom: -reach, near: -reach }
      : { near: radius / 500 };
  Object.assign(light.shadow.camera, frustum, { far: reach });
}

function setUpLights(gltf: GLTF, { index, scene, lighting, bounds }: Site): void {
  const lights: (THREE.DirectionalLight | THREE.SpotLight | THREE.PointLight)[] = [];
  gltf.scene.traverse((object) => {
    if (
      object instanceof THREE.DirectionalLight ||
      object instanceof THREE.SpotLight ||
      object instanceof THREE.PointLight
    ) {
      object.intensity *= index.lightScale;
      lights.push(object);
    }
    if (!(object instanceof THREE.Mesh)) return;
    const { transparent, transmission } = object.material as THREE.MeshPhysicalMaterial;
    object.customDepthMaterial = new THREE.MeshDepthMaterial(SHADOW_OFFSET);
    object.customDistanceMaterial = new THREE.MeshDistanceMaterial(SHADOW_OFFSET);
    object.receiveShadow = true;
    object.castShadow = !transparent && !(transmission > 0);
  });
  const sun = lighting.createSun();
  if (sun) {
    sun.position.copy(bounds.center);
    scene.add(sun);
    lights.unshift(sun);
  }
  const priority = (light: THREE.Light) =>
    light instanceof THREE.DirectionalLight ? Number.MAX_VALUE : light.intensity;
  for (const light of lights.sort((a, b) => priority(b) - priority(a)).slice(0, MAX_SHADOWS)) fitShadow(light, bounds);
}

function createCamera({ position, forward, up, fov }: SiteIndex['camera'], bounds: THREE.Sphere) {
  const camera = new THREE.PerspectiveCamera(fov || 60);
  camera.position.fromArray(position);
  camera.up.fromArray(up);
  camera.lookAt(new THREE.Vector3().fromArray(forward).add(camera.position));
  camera.up.set(0, 1, 0);
  camera.far = 8 * (bounds.radius + camera.position.distanceTo(bounds.center));
  const toScene = bounds.distanceToPoint(camera.position);
  camera.near = Math.min(camera.far / FAR_PER_NEAR, Math.max(INDOOR_NEAR_METRES, NEAR_SHARE_OUTSIDE * toScene));
  return camera;
}

function createMixer(gltf: GLTF, { clips, time }: SiteIndex): THREE.AnimationMixer | null {
  if (!clips.length) return null;
  const mixer = new THREE.AnimationMixer(gltf.scene);
  for (const clip of clips) mixer.clipAction(gltf.animations[clip]).play();
  return mixer.setTime(time);
}

/** `onProgress` is given a share from 0 to 1. */
export async function loadSite(renderer: THREE.WebGLRenderer, onProgress?: (share: number) => void): Promise<Site> {
  const response = await fetch('site.json');
  if (!response.ok) throw new Error(`site.json: the server answered ${response.status}`);
  const index = (await response.json()) as SiteIndex;

  const sceneFiles = index.files.filter((name) => /^(scene|buffer|image|sky)\b/.test(name));
  const done = { bake: 0, files: 0 };
  const report = () => onProgress?.(BAKE_SHARE * done.bake + ((1 - BAKE_SHARE) * done.files) / sceneFiles.length);
  const manager = new THREE.LoadingManager(undefined, (url) => {
    if (sceneFiles.includes(url.replace(/.*\//, ''))) done.files++;
    report();
  });
  const draco = new DRACOLoader().setDecoderPath('./');
  const ktx2 = new KTX2Loader(manager).setTranscoderPath('./').detectSupport(renderer);
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
  const [gltf, sky, lighting] = await Promise.all([
    loader.loadAsync('scene.gltf'),
    index.files.includes('sky.exr') ? new EXRLoader(manager).loadAsync('sky.exr') : null,
    loadSpecula('lighting.specula', renderer, {
      onProgress: ({ loaded, total }) => {
        done.bake = loaded / total;
        report();
      },
    }),
  ]);
  draco.dispose();
  ktx2.dispose();

  const scene = new THREE.Scene().add(gltf.scene);
  if (sky) sky.mapping = THREE.EquirectangularReflectionMapping;
  scene.environment = scene.background = sky;
  gltf.scene.scale.setScalar(index.scale);
  // The command draws no points or lines. They are unlit, and would glare at a room's exposure.
  gltf.scene.traverse((object) => {
    if (object instanceof THREE.Line || object instanceof THREE.Points) object.layers.disableAll();
  });
  lighting.apply(gltf.scene);
  const bounds = new THREE.Box3().setFromObject(gltf.scene).getBoundingSphere(new THREE.Sphere());
  bounds.radius = Math.max(bounds.radius, 1e-3);
  const site = {
    index,
    scene,
    camera: createCamera(index.camera, bounds),
    lighting,
    bounds,
    mixer: createMixer(gltf, index),
  };
  setUpLights(gltf, site);

  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.CustomToneMapping;
  renderer.toneMappingExposure =
    index.exposure === null ? MIDDLE_GREY / (lighting.typicalRadiance || MIDDLE_GREY) : 2 ** index.exposure;
  return site;
}
