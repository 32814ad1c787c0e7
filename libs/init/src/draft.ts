import { printable } from '@refit/model';
import { Document, isScalar, visit } from 'yaml';

const WIDTH = 100;

/** Keys of `refit.yaml`, as they are written. */
export type Keys = Record<string, unknown>;

/** A part of the file: comments, the keys that take effect, and keys that are commented out. */
export interface Draft {
  comments?: string[];
  keys?: Keys;
  suggested?: Keys;
}

export interface StepDraft extends Draft {
  id: string;
}

function toYaml(keys: Keys): string[] {
  const written = Object.entries(keys).filter(
    ([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0),
  );
  if (written.length === 0) return [];
  const document = new Document(Object.fromEntries(written), { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string') scalar.value = printable(scalar.value);
    },
    Seq(_, list) {
      const words = list.items.map((item) => (isScalar(item) ? String(item.value) : ' '));
      list.flow = !/\s/.test(words.join()) && words.join(', ').length < WIDTH - 20;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimEnd().split('\n');
}

function commentOut(lines: string[]): string[] {
  // Some editors and parsers of YAML 1.1 end a line at U+2028 too.
  const split = lines.flatMap((line) => printable(line).split(/[\n\u2028\u2029]/));
  return split.map((line) => `# ${line}`.trimEnd());
}

function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

function keyLines({ keys = {}, suggested = {} }: Draft): string[] {
  return [...toYaml(keys), ...commentOut(toYaml(suggested))];
}

/** A step with no key in effect is commented out whole. */
function stepLines(step: StepDraft): string[] {
  const body = step.keys
    ? [`${step.id}:`, ...indent(keyLines(step))]
    : commentOut(toYaml({ [step.id]: step.suggested }));
  return [...commentOut(step.comments ?? []), ...body];
}

/** The text of a `refit.yaml`. */
export function render(settings: Draft[], steps: StepDraft[]): string {
  const paragraphs = settings.map((it) => [...commentOut(it.comments ?? []), ...keyLines(it)]);
  const [first, ...others] = steps.map((step) => indent(stepLines(step)));
  if (first) paragraphs.push(['steps:', ...first], ...others);
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
