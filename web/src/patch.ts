// Hooks into one material, around whatever hooks its owner has set or sets later.
import {
  type Camera,
  GLSL3,
  type IUniform,
  type Material,
  MathUtils,
  type MeshPhysicalMaterial,
  type MeshStandardMaterial,
  NoBlending,
  type Scene,
  type WebGLProgramParametersWithUniforms as Shader,
  type WebGLRenderer,
} from 'three';

import type { Defines } from './resources.js';
import { canPatch, isPatched, litShader, litVertexShader, startShader } from './shaders.js';

/** What a patched material asks of its lighting. */
export interface PatchHost {
  readonly uniforms: Record<string, IUniform>;
  /** Differs whenever `definesFor` does. */
  keyFor(patch: Patch): string;
  /** Null leaves the shader as three.js has it. */
  definesFor(patch: Patch): Defines | null;
  beforeDraw(renderer: WebGLRenderer, scene: Scene, camera: Camera): void;
}

const HOOKS = ['onBeforeCompile', 'customProgramCacheKey', 'onBeforeRender'] as const;
type Hooks = Pick<Material, (typeof HOOKS)[number]>;

/** A material's own hooks, or undefined where it has its class's. */
type OwnHooks = Partial<Hooks>;

const patches = new WeakMap<Material, Patch>();

/** The owner's hook behind each of ours, which is what they mean if they put ours back or give it to a clone. */
const wrapped = new WeakMap<object, OwnHooks[keyof Hooks]>();

/** How many of the owners' hooks for shaders are running. One material's may call another's. */
let compileDepth = 0;

/** three.js counts its materials' ids up from 0, so ours count down. */
let lastStandInId = 0;

export class Patch {
  private theirs: OwnHooks = {};
  private ours: OwnHooks = {};
  private removed = false;
  private standIn?: Material;
  private standInUniforms?: Record<string, IUniform>;
  private key = '';
  /** How many calls of the owner's onBeforeRender are running. */
  private renderDepth = 0;

  static of(material: Material): Patch | undefined {
    return patches.get(material);
  }

  constructor(
    readonly material: MeshStandardMaterial,
    readonly host: PatchHost,
  ) {
    patches.set(material, this);
    for (const name of HOOKS) this.takeOver(name);
  }

  /** Whether the reflection pass sees it. The pass keeps only the nearest surface at each pixel. */
  get isOpaque(): boolean {
    const { transparent, transmission, depthWrite, depthTest } = this.material as MeshPhysicalMaterial;
    return !transparent && !(transmission > 0) && depthWrite && depthTest;
  }

  get isCoated(): boolean {
    return (this.material as MeshPhysicalMaterial).clearcoat > 0;
  }

  /** Wraps any hook that the owner has deleted, and has the shader compiled again if it should differ. */
  refresh(): void {
    for (const name of HOOKS) if (this.material[name] !== this.ours[name]) this.takeOver(name);
    const key = this.host.keyFor(this);
    if (key !== this.key) this.material.needsUpdate = true;
    this.key = key;
  }

  remove(): void {
    const material: OwnHooks = this.material;
    for (const name of HOOKS.filter((hook) => material[hook] === this.ours[hook])) {
      Reflect.deleteProperty(material, name);
      if (this.theirs[name]) Object.assign(material, { [name]: this.theirs[name] });
    }
    this.removed = true;
    this.standIn?.dispose();
    this.material.removeEventListener('dispose', this.onDispose);
    this.material.needsUpdate = true;
    patches.delete(this.material);
  }

  /**
   * A material that inherits everything from this one, maps and the owner's changes to its shaders included, but that
   * writes the start of the pass's ray in place of a colour.
   */
  get startMaterial(): Material {
    if (this.standIn) return this.standIn;
    const own = {
      id: --lastStandInId,
      uuid: MathUtils.generateUUID(),
      _listeners: {},
      glslVersion: GLSL3,
      blending: NoBlending,
      alphaToCoverage: false,
      stencilWrite: false,
      onBeforeRender: () => undefined,
      customProgramCacheKey: () => `${this.theirKey()} specula start`,
      onBeforeCompile: (shader: Shader, renderer: WebGLRenderer) => {
        shader.fragmentShader = startShader(this.compileTheirs(shader, renderer));
        this.standInUniforms = Object.assign(shader.uniforms, this.host.uniforms);
      },
    };
    this.material.addEventListener('dispose', this.onDispose);
    return (this.standIn = Object.create(this.material, Object.getOwnPropertyDescriptors(own)) as Material);
  }

  private readonly onDispose = () => this.standIn?.dispose();

  /** While the owner's hook runs, any wrapper of ours that it calls in turn only passes the call on. */
  private callTheirs<Name extends keyof Hooks>(hooks: OwnHooks, name: Name, ...values: Parameters<Hooks[Name]>) {
    const hook = hooks[name] ?? (Object.getPrototypeOf(this.material) as Hooks)[name];
    const deepen = (by: number) => (name === 'onBeforeRender' ? (this.renderDepth += by) : (compileDepth += by));
    deepen(1);
    try {
      return Reflect.apply(hook, this.material, values) as ReturnType<Hooks[Name]>;
    } finally {
      deepen(-1);
    }
  }

  /** three.js's own key is the text of onBeforeCompile, which is now the same for every patched material. */
  private theirKey(hooks = this.theirs): string {
    return `${this.callTheirs(hooks, 'customProgramCacheKey')} ${hooks.onBeforeCompile?.toString() ?? ''}`;
  }

  private compileTheirs(shader: Shader, renderer: WebGLRenderer): string {
    this.callTheirs(this.theirs, 'onBeforeCompile', shader, renderer);
    return shader.fragmentShader;
  }

  private compile(shader: Shader, renderer: WebGLRenderer): void {
    const stock = { ...shader.uniforms };
    const source = this.compileTheirs(shader, renderer);
    // An owner who keeps the shader, to set its uniforms later, has this one and not the stand-in's.
    for (const [name, uniform] of Object.entries(shader.uniforms)) {
      if (this.standInUniforms && uniform !== stock[name]) this.standInUniforms[name] = uniform;
    }
    // three.js keeps the last uniforms for all of a material's programs, so even an unlit one must have ours.
    Object.assign(shader.uniforms, this.host.uniforms);
    const defines = this.host.definesFor(this);
    if (!defines || isPatched(source)) return;
    if (canPatch(source)) {
      shader.vertexShader = litVertexShader(shader.vertexShader);
      shader.fragmentShader = litShader(source, defines);
    } else {
      console.warn(
        `Specula: the shader of material "${this.material.name}" has no <lights_fragment_end>, so it is left as it is`,
      );
    }
  }

  /** Makes a hook a property that wraps whatever is assigned to it. */
  private takeOver(name: keyof Hooks): void {
    const material: OwnHooks = this.material;
    this.wrap(name, Object.hasOwn(material, name) ? material[name] : undefined);
    Object.defineProperty(material, name, {
      configurable: true,
      enumerable: true,
      get: () => this.ours[name],
      set: (hook: OwnHooks[keyof Hooks]) => this.wrap(name, hook),
    });
  }

  private wrap(name: keyof Hooks, hook: OwnHooks[keyof Hooks]): void {
    const theirs: OwnHooks = { ...this.theirs, [name]: hook && wrapped.has(hook) ? wrapped.get(hook) : hook };
    const idle = () => compileDepth > 0 || this.removed;
    this.theirs = theirs;
    const ours: Hooks = {
      onBeforeCompile: (shader, renderer) => {
        if (idle()) this.callTheirs(theirs, 'onBeforeCompile', shader, renderer);
        else this.compile(shader, renderer);
      },
      customProgramCacheKey: () => this.theirKey(theirs) + (idle() ? '' : ` specula ${this.host.keyFor(this)}`),
      onBeforeRender: (...values) => {
        this.callTheirs(theirs, 'onBeforeRender', ...values);
        if (this.renderDepth > 0 || this.removed) return;
        this.refresh();
        this.host.beforeDraw(values[0], values[1], values[2]);
      },
    };
    for (const other of HOOKS) wrapped.set(ours[other], theirs[other]);
    this.ours = ours;
    if (name !== 'onBeforeRender') this.material.needsUpdate = true;
  }
}
