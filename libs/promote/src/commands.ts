import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, posix } from 'node:path';
import { moduleOf } from './go/modules';
import type { PromotionPlan } from './plan';
import type { Sources } from './sources';

export interface ProjectCommand {
  argv: string[];
  /** Relative to the project's root. */
  dir: string;
}

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAKE_TARGETS = ['generate', 'manifests'];
const CODEGEN_SCRIPT = 'hack/update-codegen.sh';
const GO_GENERATE = /^\/\/go:generate .*(?:controller|deepcopy|client)-gen/m;

/** kubebuilder's Make targets, and code-generator's script if the Makefile does not run it. */
function generatorsIn(dir: string, { texts }: Sources): ProjectCommand[] {
  const makefile = MAKEFILES.map((name) => texts.get(posix.join(dir, name))).find(Boolean) ?? '';
  const targets = MAKE_TARGETS.filter((target) =>
    new RegExp(`^(?:[\\w-]+ +)*${target}(?: +[\\w-]+)* *:(?!=)`, 'm').test(makefile),
  );
  const commands = targets.map((target) => ['make', target]);
  const makeRunsScript = targets.length > 0 && makefile.includes('update-codegen');
  if (texts.has(posix.join(dir, CODEGEN_SCRIPT)) && !makeRunsScript) {
    commands.unshift(['bash', CODEGEN_SCRIPT]);
  }
  return commands.map((argv) => ({ argv, dir }));
}

function goGenerate(sources: Sources, { modules }: PromotionPlan): ProjectCommand[] {
  const files = [...sources.texts].filter(
    ([path, text]) => path.endsWith('.go') && GO_GENERATE.test(text),
  );
  return files.flatMap(([path]) => {
    const module = moduleOf(modules, path);
    const argv = ['go', 'generate', `./${posix.basename(path)}`];
    return module ? [{ argv, dir: posix.dirname(path) }] : [];
  });
}

/** Those of the project's root, or else of the modules that hold the API packages. */
export function generatorsOf(sources: Sources, plan: PromotionPlan): ProjectCommand[] {
  const atRoot = generatorsIn('.', sources);
  if (atRoot.length > 0) return atRoot;
  const homes = new Set(plan.packages.flatMap(({ to }) => moduleOf(plan.modules, to)?.dir ?? []));
  const inModules = [...homes].flatMap((dir) => generatorsIn(dir, sources));
  return inModules.length > 0 ? inModules : goGenerate(sources, plan);
}

/** A module that vendors the API module next to it needs the new package in its vendor folder. */
export function vendoringOf({ dir: root }: Sources, plan: PromotionPlan): ProjectCommand[] {
  return plan.users
    .filter((user) =>
      plan.packages.some(({ to }) => {
        const home = moduleOf(plan.modules, to);
        return home && home !== user && existsSync(join(root, user.dir, 'vendor', home.name));
      }),
    )
    .map(({ dir }) => ({ argv: ['go', 'mod', 'vendor'], dir }));
}

/** The output is discarded, or a module with one main package would gain a binary. */
export function buildsOf({ users }: PromotionPlan): ProjectCommand[] {
  return users.map(({ dir }) => ({ argv: ['go', 'build', '-o', devNull, './...'], dir }));
}
