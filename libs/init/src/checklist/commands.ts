import type { Item } from './items';

const PROGRAMS =
  'aws|az|bash|bazel|cargo|cd|controller-gen|docker|eksctl|gcloud|gh|git|go|gradle|helm|just|kind|ko|kubectl|kustomize|mage|make|minikube|mvn|npm|npx|pnpm|pulumi|python3?|sh|task|terraform|terragrunt|tofu|yarn';
const ASSIGNMENTS = String.raw`(?:[A-Z_][A-Z0-9_]*=\S* +)*`;
const COMMAND = new RegExp(
  String.raw`^${ASSIGNMENTS}(?:(?:${PROGRAMS}) +\S|\./\S+\.sh\b|\S+/\S+\.sh +\S)`,
);
const SHELLS = ['sh', 'bash', 'shell', 'zsh', 'console'];
const PROMPT = /^\$ +/;

const ACTS_ON_THE_WORLD =
  /\b(?:terraform|terragrunt|tofu|pulumi|gcloud|aws|az|eksctl|kubectl|helm (?:un)?install|helm upgrade|cluster|deploy|destroy|push|publish|cloud-?build)\b/;
const CHECKS = /\b(?:tests?|lint|verify|check|vet|e2e)\b/;
const GENERATES = /\b(?:re|code)?gen(?:erate)?\b|\bmanifests\b/;

export type Part = 'setup' | 'run' | 'verify' | 'after';

export function isCommand(text: string): boolean {
  return COMMAND.test(text.replace(PROMPT, ''));
}

/** Of the text of links, only this is taken for a command: "kind releases" is prose. */
export function isMakeTarget(text: string): boolean {
  return /^make [\w-]+$/.test(text);
}

export function isGenerator(command: string): boolean {
  return GENERATES.test(command);
}

/** A block stays one command, since its lines can share a `cd`. In a transcript, output is left out. */
function scriptOf({ language, code }: Item['blocks'][number]): string[] {
  if (!SHELLS.includes(language) && (language || !isCommand(code.trim()))) return [];
  const lines = code.trim().split('\n');
  const typed = lines.filter(
    (line, index) => PROMPT.test(line) || lines[index - 1]?.endsWith('\\'),
  );
  const script = PROMPT.test(code.trim()) ? typed.map((line) => line.replace(PROMPT, '')) : lines;
  return [script.join('\n')].filter(Boolean);
}

/** The commands that an item quotes, in code spans, as the text of links, or in blocks. */
export function commandsOf(item: Item): string[] {
  const scripts = item.blocks.flatMap(scriptOf);
  const linked = item.links.map(({ text }) => text).filter(isMakeTarget);
  const inline = [...item.quotes.filter(isCommand), ...linked]
    .map((command) => command.replace(PROMPT, ''))
    .filter((command) => !scripts.some((script) => script.includes(command)));
  return [...new Set([...inline, ...scripts])];
}

function partOf(command: string, following: string[]): Part {
  if (isGenerator(command)) return 'run';
  if (ACTS_ON_THE_WORLD.test(command)) return following.some(isGenerator) ? 'setup' : 'after';
  return CHECKS.test(command) ? 'verify' : 'run';
}

/** Sorts commands into a step's parts. A cluster that is started for a generator is `setup`. */
export function sortCommands(commands: string[]): Partial<Record<Part, string[]>> {
  const parts: Record<Part, string[]> = { setup: [], run: [], verify: [], after: [] };
  for (const [index, command] of commands.entries()) {
    parts[partOf(command, commands.slice(index + 1))].push(command);
  }
  return Object.fromEntries(Object.entries(parts).filter(([, list]) => list.length > 0));
}
