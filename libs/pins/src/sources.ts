import { isUtf8 } from 'node:buffer';
import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
} from 'node:fs';
import { join, sep } from 'node:path';

const MAX_MEGABYTES = 4;
const SNIFFED_BYTES = 8000;
const MAY_HOLD_PIN = /(?:k8s|kube|kind|cluster|k3s|eks|gke|aks)[^]{0,200}?1\.\d\d/i;

/** A file's content, which is UTF-8; or, where a pin may be lost with it, why it was not read. */
export interface Loaded {
  bytes?: Buffer;
  problem?: string;
}

export function isInside(dir: string, path: string): boolean {
  return realpathSync(join(dir, path)).startsWith(join(realpathSync(dir), sep));
}

function startsAsBinary(file: string): boolean {
  const descriptor = openSync(file, 'r');
  const head = Buffer.alloc(SNIFFED_BYTES);
  readSync(descriptor, head);
  closeSync(descriptor);
  return head.includes(0);
}

function loadFile(dir: string, path: string): Loaded {
  const file = join(dir, path);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink() && existsSync(file) && !isInside(dir, path)) {
    return { problem: 'not read: it links out of the repository; check its target by hand' };
  }
  if (!stats?.isFile()) return {};
  if (stats.size > MAX_MEGABYTES * 2 ** 20) {
    const problem = `not read: it is over ${MAX_MEGABYTES} MB; check it by hand, or ignore it in refit.yaml`;
    return startsAsBinary(file) ? {} : { problem };
  }
  const bytes = readFileSync(file);
  if (isUtf8(bytes) && !bytes.includes(0)) return { bytes };
  const legible = bytes.toString('latin1').replaceAll('\0', '');
  const problem = 'not read: it is not UTF-8 text and may hold a pin; save it as UTF-8';
  return MAY_HOLD_PIN.test(legible) ? { problem } : {};
}

/** Never throws for a file's sake, and never follows a link. */
export function load(dir: string, path: string): Loaded {
  try {
    return loadFile(dir, path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return { problem: `not read (${code}): check the file's permissions` };
  }
}

/** Readers see neither a byte order mark nor carriage returns. Edits are made on the raw text. */
export function normalize(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}
