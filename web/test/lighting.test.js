// The package in Chromium, with the oldest and the newest three.js that it supports.
/* global room, lighting */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { html, launch, open, serve } from '../tools/browser.js';
import { WEB } from '../tools/command.js';
import { bakeRoom, scratch } from './bake_room.js';

const folder = scratch();
bakeRoom(join(folder, 'room.specula'));
const file = readFileSync(join(folder, 'room.specula'));

const under = (value, limit) => assert.ok(value < limit, `${value} is not under ${limit}`);
const over = (value, limit) => assert.ok(value > limit, `${value} is not over ${limit}`);

/** Each case is given a function that runs code in the page. They share the page, and leave it as they found it. */
const CASES = {
  async 'loading reports progress, and a bad file is named'(inPage) {
    const steps = await inPage(async () => {
      const seen = [];
      globalThis.lighting = await room.load('/room.specula', { onProgress: (step) => seen.push(step) });
      lighting.apply(room.root);
      return seen;
    });
    assert.deepEqual(steps.at(-1), { loaded: file.length, total: file.length });
    const failures = await inPage(() => {
      const tries = [
        ['/cut.specula'],
        ['/index.html'],
        [new Uint8Array(0)],
        ['/room.specula', { signal: AbortSignal.abort() }],
      ];
      return Promise.all(
        tries.map((values) => room.load(...values).catch(({ name, message }) => `${name} ${message}`)),
      );
    });
    [/SpeculaError \/cut.specula: it is cut short/, /a web page/, /cut short/, /AbortError/].forEach((words, i) =>
      assert.match(failures[i], words),
    );
  },

  async 'the mesh tier matches ray-traced truth'(inPage) {
    const errors = await inPage(() => [0, 0.25, 0.45, null].map((roughness) => room.errorAt(roughness)));
    [0.02, 0.06, 0.08, 0.08].forEach((limit, i) => under(errors[i], limit));
  },

  async 'a ray that leaves the room shows the present environment'(inPage) {
    const [fresh, stale] = await inPage(() => {
      room.setSky([9, 0, 0]);
      const errors = [room.errorAt(0, [9, 0, 0]), room.errorAt(0)];
      room.setSky(room.SKY);
      return errors;
    });
    under(fresh, 0.04);
    over(stale, 0.1);
  },

  async 'the root may be moved, turned and scaled'(inPage) {
    const error = await inPage(() => {
      // The camera goes along, but three.js ignores a camera's scale, or mishandles it.
      const { root, camera, scene } = room;
      root.position.set(5000, -20, 300);
      root.rotation.set(0.4, 2, -1);
      root.scale.setScalar(3);
      camera.scale.setScalar(1 / 3);
      const moved = room.errorAt(0);
      for (const part of ['position', 'rotation', 'scale']) root[part].copy(scene[part]);
      camera.scale.setScalar(1);
      return moved;
    });
    under(error, 0.02);
  },

  async 'a floor that an unlit wall hides gives no light to the floor before it'(inPage) {
    const change = await inPage(() => {
      const { floor, root } = room;
      room.setFinish(0.45);
      const alone = room.draw();
      const outside = floor.clone().translateZ(-4);
      root.add(outside);
      const beside = room.draw();
      root.remove(outside);
      return Math.max(...beside.map((value, i) => Math.abs(value - alone[i])));
    });
    under(change, 0.005);
  },

  async 'a coarser pass gives nearly the same picture'(inPage) {
    const error = await inPage(() => {
      const { maxRays } = lighting;
      lighting.maxRays = 80 * 60;
      const coarse = room.errorAt(0.25);
      lighting.maxRays = maxRays;
      return coarse;
    });
    under(error, 0.08);
  },

  async 'each cheaper tier is still better than the environment map'(inPage) {
    const [distance, shape, off] = await inPage(() =>
      ['distance', 'shape', 'off', 'mesh'].map((quality) => {
        lighting.quality = quality;
        return room.errorAt(0);
      }),
    );
    under(distance, 0.04);
    under(shape, 0.15);
    over(off, 0.5);
  },

  async 'far from the bake, every tier shows the environment map'(inPage) {
    const errors = await inPage(() => {
      const sky = room.truth(0).map((_, i) => room.SKY[i % 3]);
      lighting.root = new room.THREE.Object3D().translateX(100);
      lighting.root.updateMatrixWorld();
      const found = ['distance', 'shape', 'mesh'].flatMap((quality) =>
        [0, null].map((roughness) => {
          lighting.quality = quality;
          room.setFinish(roughness);
          return room.difference(room.draw(), sky);
        }),
      );
      lighting.root = room.root;
      return found;
    });
    under(Math.max(...errors), 0.03);
  },

  async "the owner's hooks run, whether set before or after, and dispose gives them back"(inPage) {
    const result = await inPage(async () => {
      const { floor, THREE } = room;
      const [original, material] = [floor.material, new THREE.MeshStandardMaterial({ metalness: 1, roughness: 1 })];
      const polish = (shader) => {
        shader.uniforms.polish = { value: 1 };
        material.userData.shader = shader;
        const code = '#include <roughnessmap_fragment>\nroughnessFactor = polish;';
        shader.fragmentShader = `uniform float polish;\n${shader.fragmentShader.replace('#include <roughnessmap_fragment>', code)}`;
      };
      material.onBeforeCompile = polish;
      floor.material = material;
      const textures = room.renderer.info.memory.textures;
      const own = (await room.load()).apply(room.root);
      room.draw();
      material.userData.shader.uniforms.polish.value = 0;
      const before = room.difference(room.draw(), room.truth(0));

      let draws = 0;
      const count = () => draws++;
      material.onBeforeRender = count;
      // The root moves away and back, so a hook that hid ours would leave the light behind.
      own.root = new THREE.Object3D().translateX(1);
      own.root.updateMatrixWorld();
      own.apply(room.root);
      room.draw();
      material.onBeforeRender = count;
      own.root = room.root;
      const after = room.difference(room.draw(), room.truth(0));
      own.dispose();
      const restored =
        material.onBeforeCompile === polish &&
        material.onBeforeRender === count &&
        !Object.hasOwn(material, 'customProgramCacheKey');
      const plain = room.difference(
        room.draw(),
        room.truth(0).map((_, i) => room.SKY[i % 3]),
      );
      floor.material = original;
      return { before, after, draws, restored, plain, leaked: room.renderer.info.memory.textures - textures };
    });
    under(Math.max(result.before, result.after), 0.02);
    under(result.plain, 0.03);
    assert.deepEqual([result.draws, result.restored, result.leaked], [3, true, 0]);
  },

  async "a clone may be given its original's hook, or one that calls it"(inPage) {
    const errors = await inPage(() => {
      const { floor } = room;
      const original = floor.material;
      lighting.apply(floor);
      const hook = original.onBeforeCompile;
      const found = [hook, (...values) => hook(...values)].map((onBeforeCompile) => {
        floor.material = Object.assign(original.clone(), { onBeforeCompile });
        lighting.apply(floor);
        return room.errorAt(0);
      });
      floor.material = original;
      return found;
    });
    under(Math.max(...errors), 0.02);
  },

  async 'instanced and skinned floors reflect as the plain one does'(inPage) {
    const errors = await inPage(() => {
      const { floor, root, THREE } = room;
      const lowered = floor.geometry.clone().translate(0, -1, 0);
      const instanced = new THREE.InstancedMesh(lowered, floor.material, 1);
      instanced.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 1, 0));
      const weights = new THREE.Float32BufferAttribute(
        Array.from({ length: 24 }, (_, i) => (i % 4 ? 0 : 1)),
        4,
      );
      const indices = new THREE.Uint16BufferAttribute(new Uint16Array(24), 4);
      const skinned = new THREE.SkinnedMesh(
        lowered.clone().setAttribute('skinWeight', weights).setAttribute('skinIndex', indices),
        floor.material,
      );
      const bone = new THREE.Bone();
      skinned.add(bone).bind(new THREE.Skeleton([bone]));
      bone.position.y = 1;
      floor.visible = false;
      const found = [instanced, skinned].map((mesh) => {
        root.add(mesh);
        const error = room.errorAt(0);
        root.remove(mesh);
        return error;
      });
      floor.visible = true;
      return found;
    });
    under(Math.max(...errors), 0.02);
  },

  async 'a coat, maps, a light and its shadow work beside it, with four more texture units'(inPage) {
    const result = await inPage(() => {
      const { floor, root, renderer, THREE } = room;
      const original = floor.material;
      const map = Object.assign(new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255)), { needsUpdate: true });
      const material = new THREE.MeshPhysicalMaterial({
        color: 0,
        specularIntensity: 0,
        clearcoat: 1,
        map,
        clearcoatMap: map,
        aoMap: map,
      });
      floor.material = material;
      const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 0), { castShadow: true });
      root.add(sun);
      renderer.shadowMap.enabled = floor.receiveShadow = true;
      const samplers = () => {
        const gl = renderer.getContext();
        const { program } = renderer.properties.get(material).currentProgram;
        const types = Object.keys(WebGL2RenderingContext)
          .filter((name) => /SAMPLER_(2D|3D|CUBE)/.test(name))
          .map((name) => gl[name]);
        const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
        return Array.from({ length: count }, (_, i) => gl.getActiveUniform(program, i)).filter(({ type }) =>
          types.includes(type),
        ).length;
      };
      // Under the plain sky, the coat shows its own reflectance.
      const truth = room.truth(0);
      const wanted = room.draw().map((shown, i) => (shown / room.SKY[i % 3]) * truth[i]);
      const plainUnits = samplers();
      lighting.apply(floor);
      const coat = room.difference(room.draw(), wanted);
      const units = samplers() - plainUnits;
      material.color.set(0xffffff);
      const dark = room.draw();
      sun.intensity = Math.PI;
      const direct = room.sum(room.draw().map((value, i) => value - dark[i])) / dark.length;
      root.remove(sun);
      renderer.shadowMap.enabled = false;
      floor.material = original;
      return { coat, units, direct };
    });
    under(result.coat, 0.04);
    assert.equal(result.units, 4);
    under(Math.abs(result.direct - 0.93), 0.1);
  },

  async 'a lost context is restored'(inPage) {
    const error = await inPage(async () => {
      const { domElement } = room.renderer;
      const loser = room.renderer.getContext().getExtension('WEBGL_lose_context');
      for (const [act, event] of [
        ['loseContext', 'webglcontextlost'],
        ['restoreContext', 'webglcontextrestored'],
      ]) {
        const happened = new Promise((resolve) => domElement.addEventListener(event, () => setTimeout(resolve)));
        loser[act]();
        await happened;
      }
      return room.errorAt(0);
    });
    under(error, 0.02);
  },
};

const browser = await launch();
for (const three of ['three', 'three-oldest']) {
  await test(three, async (context) => {
    const imports = { three: `/node_modules/${three}/build/three.module.js`, specula: '/dist/specula.min.js' };
    const server = await serve({
      '/': WEB,
      '/index.html': html(`<script type="importmap">${JSON.stringify({ imports })}</script>`),
      '/room.specula': (_, response) => response.end(file),
      '/cut.specula': (_, response) => response.end(file.subarray(0, 1000)),
    });
    context.after(server.close);
    const { page, problems } = await open(browser, server.url);
    // One of the two also has logarithmic depth, which every material in the pass must then write.
    await page.evaluate((url) => import(url), `/test/room_scene.js${three === 'three' ? '' : '?logarithmic'}`);
    for (const [name, run] of Object.entries(CASES)) {
      await context.test(name, async () => {
        problems.length = 0;
        try {
          await run((code) => page.evaluate(code));
        } finally {
          assert.deepEqual(
            problems.filter((text) => !text.includes('CONTEXT_LOST_WEBGL: loseContext')),
            [],
          );
        }
      });
    }
    await page.close();
  });
}
await browser.close();
