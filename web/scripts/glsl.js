// Passes over flattened GLSL, which has no comments and no continued lines.

/** The include's names and the package's own all start so, which keeps them apart from three.js's and the user's. */
export const OWN_NAME = /\b(?:spc_|SPC_|Spc)\w+/g;

/** The index just past the bracket that closes the one at `open`. */
function pastClosing(source, open) {
  let [end, depth] = [open, 0];
  do {
    if (end >= source.length) throw new Error(`no bracket closes ${source.slice(open, open + 80)}`);
    depth += '({'.includes(source[end]) - ')}'.includes(source[end]);
    end++;
  } while (depth);
  return end;
}

/** The directives and declarations at the top level, in order. */
function topLevelItems(source) {
  const items = [];
  for (let rest = source.trim(); rest; rest = rest.slice(items.at(-1).length).trimStart()) {
    const { index, 0: mark } = (rest.startsWith('#') ? /$/m : /[;{]/).exec(rest);
    let end = mark === '{' ? pastClosing(rest, index) : index + mark.length;
    if (rest[end] === ';') end++;
    items.push(rest.slice(0, end));
  }
  return items;
}

const DEFINED_NAME = /^(?:#define |struct |SPC_STRUCT\(|\w+ (?=\w+\())((?:spc_|SPC_|Spc)\w+)/;

/** Drops each function, struct and macro that neither `wanted` nor anything that is left in the sources refers to. */
export function prune(sources, wanted) {
  const files = sources.map(topLevelItems);
  const used = new Set(wanted);
  const isUsed = (item) => !DEFINED_NAME.test(item) || used.has(DEFINED_NAME.exec(item)[1]);
  for (let count = -1; count !== used.size;) {
    count = used.size;
    for (const item of files.flat().filter(isUsed)) for (const name of item.match(OWN_NAME) ?? []) used.add(name);
  }
  return files.map((items) => items.filter(isUsed).join('\n'));
}

/** Gives a short name to each of our own that is not among `kept`. */
export function shortenNames(sources, kept) {
  const names = new Map([...kept].map((name) => [name, name]));
  const shorten = (name) => names.get(name) ?? names.set(name, `spc${names.size.toString(36)}_`).get(name);
  return sources.map((source) => source.replace(OWN_NAME, shorten));
}

/**
 * Moves the test of each loop with a block and no `continue` from its top to its bottom, under one `if`.
 * A GPU's compiler does this by itself. Software WebGL does not: it runs the body once more with every lane masked,
 * which doubles the cost of a short loop at each level of nesting.
 */
export function rotateLoops(source) {
  const found = /\b(for|while) \(/.exec(source);
  if (!found) return source;
  const open = found.index + found[0].length - 1;
  const close = pastClosing(source, open);
  const end = source.startsWith(' {', close) ? pastClosing(source, close + 1) : close;
  const body = source.slice(close, end);
  if (!body || /\bcontinue\b/.test(body)) return source.slice(0, close) + rotateLoops(source.slice(close));
  const head = source.slice(open + 1, close - 1);
  const [start, test, step] = found[1] === 'for' ? head.split(';') : ['', head, ''];
  const again = test.trim() || 'true';
  const loop = `${start}; if (${again}) do {${rotateLoops(body)}${step};} while (${again});`;
  return `${source.slice(0, found.index)}{${loop}}${rotateLoops(source.slice(end))}`;
}

export const squeeze = (source) =>
  source
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter(Boolean)
    .map((line) => (line.startsWith('#') ? `\n${line}\n` : `${line} `))
    .join('')
    .split(/ ?\n+/)
    .map((line) => (line.startsWith('#') ? line : line.replace(/(?<=\W) (?![-+])|(?<![-+]) (?=\W)/g, '')))
    .join('\n');
