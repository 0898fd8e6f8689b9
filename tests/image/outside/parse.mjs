// Prints what ktx-parse finds in a file, as JSON with bytes in hex.
import {readFileSync} from 'node:fs';
import {read} from 'ktx-parse';

const container = read(new Uint8Array(readFileSync(process.argv[2])));
const hex = (key, value) => (value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value);
console.log(JSON.stringify(container, hex));
