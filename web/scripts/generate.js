// Writes src/generated.ts: the package's shaders with the include flattened into them, and the layouts' constants.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { OWN_NAME, prune, rotateLoops, shortenNames, squeeze } from './glsl.js';

const web = dirname(dirname(fileURLToPath(import.meta.url)));
const include = join(web, '../include');

const read = (path) =>
  readFileSync(path, 'utf8')
    .replace(/\\\n/g, '')
    .replace(/\/\/.*/g, '');

/** Inlines each `#include "..."` that is not among `seen`. */
function flatten(path, seen) {
  if (seen.has(path)) return '';
  seen.add(path);
  const withoutC = read(path).replace(/^#include <.*/gm, '');
  return withoutC.replace(/^#include "(.+)"/gm, (_, name) =>
    flatten(join(name.startsWith('specula/') ? include : dirname(path), name), seen),
  );
}

/** The members of layout.h's spc_record, each with its type and its first word. */
function recordFields() {
  const body = /SPC_STRUCT\(spc_record\) \{([^}]*)\}/.exec(read(join(include, 'specula/layout.h')))[1];
  const fields = {};
  let word = 0;
  for (const [, type, name, count] of body.matchAll(/(?:SPC_)?(\w+)[ (](\w+)(?:\[(\d+)\])?\)?;/g)) {
    const words = Number(/\d$/.exec(type) ?? 1);
    fields[name] = { word, words, unsigned: type.startsWith('U'), array: Boolean(count) };
    word += words * (count ?? 1);
  }
  return { fields, vectors: word / 4 };
}

/** WebGL has no buffer of structs, so each SPC_FIELD becomes a read of the one vector that holds it. */
function readFields(source, fields) {
  const call = /(?<!#define )SPC_FIELD\(((?:(?!SPC_FIELD)[^(),]|\([^()]*\))+), (\w+)(?:\[([^\]]+)\])?\)/g;
  const replaced = source.replace(call, (whole, record, name, index) => {
    if (!fields[name]) return whole;
    const { word, words, unsigned, array } = fields[name];
    const vector = `spc_record_vector(${record}, ${word >> 2}u${array ? ` + uint(${index})` : ''})`;
    const bits = words < 4 ? `${vector}.${'xyzw'.slice(word % 4, (word % 4) + words)}` : vector;
    const value = unsigned ? bits : `uintBitsToFloat(${bits})`;
    return index && !array ? `${value}[${index}]` : value;
  });
  return replaced === source ? source : readFields(replaced, fields);
}

/** The table's header is constant, so its members become macros that src/shaders.ts defines. */
const readHeader = (source) =>
  source.replace(/SPC_HEADER\.pools\[[^\]]+\]/g, 'SPC_HEADER_pool').replace(/SPC_HEADER\.(\w+)/g, 'SPC_HEADER_$1');

/** The shaders' names that the TypeScript refers to, other than as constants of the layouts. */
function namesInScripts() {
  const scripts = readdirSync(join(web, 'src')).filter((name) => name.endsWith('.ts') && name !== 'generated.ts');
  const text = scripts.map((name) => read(join(web, 'src', name))).join();
  return new Set(text.replace(/layout\.\w+/g, '').match(OWN_NAME));
}

const { fields, vectors } = recordFields();
const shaders = new Map();

// Each group's first shader is a prefix of the others, which therefore leave out what it includes.
for (const [first, ...others] of [
  ['probes', 'material', 'trace'],
  ['pass_texel', 'filter'],
]) {
  const shared = new Set([join(include, 'specula/shader/bindings.glsl')]); // resources.glsl stands in for it
  for (const name of [first, ...others]) {
    const source = flatten(join(web, `src/glsl/${name}.glsl`), name === first ? shared : new Set(shared));
    shaders.set(name, rotateLoops(readHeader(readFields(source, fields))));
  }
}

const kept = namesInScripts();
const texts = shortenNames(prune([...shaders.values()], kept), kept).map(squeeze);
const lines = ['// Written by scripts/generate.js. Do not edit.'];
[...shaders.keys()].forEach((name, i) => {
  lines.push(`export const ${name.toUpperCase()}_GLSL: string = ${JSON.stringify(`${texts[i]}\n`)};`);
});

for (const header of ['layout.h', 'proxy_layout.h', 'irradiance_layout.h']) {
  const defines = read(join(include, 'specula', header)).matchAll(/^#define (SPC_\w+) (0x[\da-f]+|\d+)u?\s*$/gm);
  for (const [, name, value] of defines) lines.push(`export const ${name} = ${value};`);
}
lines.push(`export const RECORD_VECTORS = ${vectors};`);
for (const [name, { word }] of Object.entries(fields))
  lines.push(`export const RECORD_${name.toUpperCase()} = ${word};`);
writeFileSync(join(web, 'src/generated.ts'), `${lines.join('\n')}\n`);
