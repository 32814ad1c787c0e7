import type { MakeTarget } from './makefiles';

/** Commands that regenerate what depends on client-go. */
export interface Generators {
  apiDocs: string[];
  code: string[];
}

// A target is run unasked, so every word of its name must be known to be harmless. That rules out
// `deploy-api-docs`, `verify-api-docs` and `clean-api-docs` without listing them.
const VERBS = '(re)?gen(erate)?|update|build';
const API_WORDS = 'apis?|crds?';
const DOCS_WORDS = 'docs?|documentation|refs?|reference|apidocs?|apiref';
const CODE_WORDS =
  'manifests|code|codegen|crds?|deepcopy|conversions?|clients?|clientset|rbac|go|apis?';

const DOCS_TARGET = wordsOnly(`${VERBS}|${API_WORDS}|${DOCS_WORDS}|md|markdown`);
const CODE_TARGET = wordsOnly(`${VERBS}|${CODE_WORDS}`);

/** A target with a tool's own name installs that tool. */
const DOCS_TOOL = /crd.(api.reference|ref).docs|crdoc|genref|crd.to.markdown/i;
const CODE_TOOL = /(controller|deepcopy|client|conversion)[-_]gen\b|(update|kube)[-_]codegen/i;
const CODEGEN_SCRIPT = 'hack/update-codegen.sh';
const INSTALLS = /go[- ](install|get)/;
const CONTAINER = /(docker|podman|container_?(tool|engine|runtime))[)}]?[ _](run|build)/i;

function wordsOnly(words: string): RegExp {
  return new RegExp(`^(${words})([-_.](${words}))*$`, 'i');
}

function hasWord({ name }: MakeTarget, words: string): boolean {
  return name.split(/[-_.]/).some((word) => wordsOnly(words).test(word));
}

function uses({ recipe }: MakeTarget, tool: RegExp): boolean {
  const lines = recipe.split('\n').filter((line) => !INSTALLS.test(line));
  return lines.some((line) => tool.test(line));
}

/** 0 for a target that does not generate API docs; higher is surer. */
function docsRank(target: MakeTarget): number {
  if (!DOCS_TARGET.test(target.name) || !hasWord(target, DOCS_WORDS)) return 0;
  if (DOCS_TOOL.test(target.name)) return 0;
  const named = hasWord(target, `${API_WORDS}|apidocs?|apiref`);
  return (named ? 2 : 0) + (uses(target, DOCS_TOOL) ? 1 : 0);
}

/** `generate-crds` stands for `generate-crds-core` and its siblings, if there are any. */
function partsOf(whole: MakeTarget, targets: MakeTarget[]): MakeTarget[] {
  if (!hasWord(whole, CODE_WORDS)) return [];
  return targets.filter(({ dir, name }) => dir === whole.dir && name.startsWith(`${whole.name}-`));
}

/** A generator that needs a container would keep client-go from ever passing without one. */
function generatesCode(target: MakeTarget, targets: MakeTarget[]): boolean {
  if (!CODE_TARGET.test(target.name)) return false;
  const working = [target, ...partsOf(target, targets)].filter((one) => uses(one, CODE_TOOL));
  return working.length > 0 && !working.some(({ recipe }) => CONTAINER.test(recipe));
}

function commandFor({ dir, name }: MakeTarget): string {
  if (dir === '.') return `make ${name}`;
  const quoted = /^[\w./-]+$/.test(dir) ? dir : `'${dir.replaceAll("'", `'\\''`)}'`;
  return `make -C ${quoted} ${name}`;
}

/** Picks generators by their names and recipes. Of code generators, only the topmost makefile's. */
export function chooseGenerators(targets: MakeTarget[], files: string[]): Generators {
  const docs = targets.filter((target) => docsRank(target) > 0);
  docs.sort((a, b) => docsRank(b) - docsRank(a));
  const code = targets.filter((target) => generatesCode(target, targets));
  const topmost = code.filter(({ dir }) => dir === code[0]?.dir);
  // Where a makefile calls the script, it may do so in a container or with variables of its own.
  const isBare = files.includes(CODEGEN_SCRIPT) && !targets.some((one) => uses(one, CODE_TOOL));
  const script = isBare ? [`bash ${CODEGEN_SCRIPT}`] : [];
  return {
    apiDocs: docs.slice(0, 1).map(commandFor),
    code: code.length > 0 ? [...new Set(topmost.map(commandFor))] : script,
  };
}
