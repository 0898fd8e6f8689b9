import {
  type Camera,
  DirectionalLight,
  Matrix4,
  type Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type Scene,
  type WebGLRenderer,
} from 'three';

import type { Bake } from './bake.js';
import type { Description } from './description.js';
import { ReflectionPass } from './pass.js';
import { Patch, type PatchHost } from './patch.js';
import { type Defines, Resources } from './resources.js';

/**
 * How reflections find their place, from the cheapest to the most exact.
 *
 * - `off`: three.js's own environment map alone.
 * - `shape`: box projection, and diffuse light from the probes.
 * - `distance`: rays marched through the probes' distances, and the irradiance volume.
 * - `mesh`: rays traced through a simplified copy of the scene, and the irradiance volume.
 */
export type Quality = 'off' | 'shape' | 'distance' | 'mesh';

const QUALITIES: Quality[] = ['off', 'shape', 'distance', 'mesh'];

let lastLightingId = 0;

/** A loaded bake, which lights the materials that it is applied to. `loadSpecula` makes one. */
export class SpeculaLighting {
  /** The object whose own space is the baked scene's. The first call to `apply` sets it; null is the world. */
  root: Object3D | null = null;

  /** The most pixels that the mesh tier traces rays for. A larger picture shares them between its pixels. */
  maxRays = 1280 * 960;

  /** The geometric mean of the light that the median probe saw, for choosing an exposure. It is 0 if none saw any. */
  readonly typicalRadiance: number;

  private readonly id = ++lastLightingId;
  private readonly description: Description;
  private readonly resources: Resources;
  private readonly sceneToBake: Matrix4;
  private readonly patches = new Set<Patch>();
  private readonly host: PatchHost;
  private chosenQuality: Quality = 'mesh';
  private pass?: ReflectionPass;
  private disposed = false;

  /** The call to render() that the uniforms were last filled for. */
  private prepared: { info?: object; frame?: number; camera?: Camera } = {};

  /** @internal */
  constructor(bake: Bake, renderer: WebGLRenderer) {
    const { origin, metresPerUnit: scale } = (this.description = bake.description);
    this.sceneToBake = new Matrix4().makeScale(scale, scale, scale).setPosition(-origin[0], -origin[1], -origin[2]);
    this.typicalRadiance = bake.typicalRadiance;
    this.resources = new Resources(bake, renderer);
    this.host = {
      uniforms: this.resources.uniforms,
      keyFor: (patch) =>
        `${this.id} ${this.quality} ${this.quality === 'mesh' && [patch.isOpaque, patch.isCoated].join()}`,
      definesFor: (patch) => this.definesFor(patch),
      beforeDraw: (...values) => this.prepare(...values),
    };
    for (const texture of this.resources.textures) renderer.initTexture(texture);
  }

  /** Changing it has three.js compile the materials again. The default is `mesh`. */
  get quality(): Quality {
    return this.chosenQuality;
  }

  set quality(quality: Quality) {
    if (!QUALITIES.includes(quality))
      throw new RangeError(`Specula: quality is one of ${QUALITIES.join(', ')}, not "${quality}"`);
    this.chosenQuality = quality;
    for (const patch of this.patches) patch.refresh();
    if (quality !== 'mesh') this.releasePass();
  }

  /** Multiplies the baked light, as `scene.environmentIntensity` does the sky's. The default is 1. */
  get intensity(): number {
    return this.resources.uniforms.spcIntensity.value;
  }

  set intensity(intensity: number) {
    this.resources.uniforms.spcIntensity.value = intensity;
  }

  /**
   * Lights every standard and physical material on or under an object. Call it again for objects and materials that
   * are added later. A material that another lighting had is taken over.
   */
  apply(object: Object3D): this {
    if (this.disposed) throw new Error('Specula: this lighting has been disposed of; load it again');
    if (!this.patches.size) this.root ??= object;
    for (const material of materialsOf(object)) {
      const earlier = Patch.of(material);
      if (earlier?.host !== this.host) {
        earlier?.remove();
        this.patches.add(new Patch(material, this.host));
      }
      Patch.of(material)?.refresh();
    }
    return this;
  }

  /** Gives the materials on or under an object back to three.js. */
  remove(object: Object3D): this {
    for (const material of materialsOf(object)) {
      const patch = Patch.of(material);
      if (patch && this.patches.delete(patch)) patch.remove();
    }
    return this;
  }

  /**
   * A light for the sun that the bake took out of its sky, or null if it took none. Add it to the root, and set up its
   * shadow as for any directional light.
   */
  createSun(): DirectionalLight | null {
    const { sun } = this.description;
    if (!sun) return null;
    const light = new DirectionalLight(0xffffff, Math.max(...sun.irradiance));
    light.color.fromArray(sun.irradiance).multiplyScalar(1 / light.intensity);
    light.position.set(0, 0, 0);
    light.target.position.fromArray(sun.direction).negate();
    return light.add(light.target);
  }

  /** Restores every material, and frees the textures. */
  dispose(): void {
    for (const patch of this.patches) if (Patch.of(patch.material) === patch) patch.remove();
    this.patches.clear();
    this.releasePass();
    this.resources.dispose();
    this.root = null;
    this.prepared = {};
    this.disposed = true;
  }

  private releasePass(): void {
    this.pass?.dispose();
    this.pass = undefined;
    this.resources.uniforms.spcPass.value = null;
  }

  /** In the mesh tier, glass and the base under a clear coat are marched, since the pass holds one lobe a pixel. */
  private definesFor(patch: Patch): Defines | null {
    const { quality, resources } = this;
    if (quality === 'off') return null;
    const readsPass = quality === 'mesh' && patch.isOpaque;
    const marches = quality === 'distance' || (quality === 'mesh' && (!readsPass || patch.isCoated));
    return {
      ...(marches ? resources.allProbes : resources.roomProbes),
      ...(quality === 'shape' && { SPC_HAS_VOLUME: 0 }),
      SPC_MARCHES: Number(marches),
      SPC_READS_PASS: Number(readsPass),
    };
  }

  /** Runs before each draw, and does its work once for each camera in a call to render(). */
  private prepare(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    const { info, frame, camera: last } = this.prepared;
    if (info === renderer.info && frame === renderer.info.render.frame && last === camera) return;
    const { spcViewToBake, spcNormalToBake } = this.resources.uniforms;
    const viewToBake = spcViewToBake.value.identity();
    if (this.root) viewToBake.copy(this.root.matrixWorld).invert();
    viewToBake.premultiply(this.sceneToBake).multiply(new Matrix4().copy(camera.matrixWorldInverse).invert());
    spcNormalToBake.value.getNormalMatrix(viewToBake);
    if (this.quality === 'mesh') {
      this.pass ??= new ReflectionPass(this.resources, this.host);
      this.pass.render(renderer, scene, camera, this.maxRays);
    }
    this.prepared = { info: renderer.info, frame: renderer.info.render.frame, camera };
  }
}

function materialsOf(root: Object3D): Set<MeshStandardMaterial> {
  const found = new Set<MeshStandardMaterial>();
  root.traverse((object) => {
    const materials = [(object as Partial<Mesh>).material].flat() as (MeshStandardMaterial | undefined)[];
    for (const material of materials) if (material?.isMeshStandardMaterial) found.add(material);
  });
  return found;
}
