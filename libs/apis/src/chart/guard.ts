import type { Minor, Span } from '@refit/model';
import { NEW_ELSE } from '../template/fallback';
import { rootAt } from '../template/root';
import { terminatorOf, type Branch, type Template } from '../template/syntax';
import { inOrder, NeedsPerson, spliced, type Splice } from '../yaml/source';

/** Tests the version, not `APIVersions.Has`, which `helm template` answers without a cluster. */
function conditionAt(template: Template, offset: number, since: Minor): string {
  return `semverCompare ">=${since}-0" ${rootAt(template, offset)}.Capabilities.KubeVersion.GitVersion`;
}

/** Adds a copy of `taken`, changed by `edit`, ahead of `first` in the same block. */
export function addBranch(
  template: Template,
  { first, taken }: { first: Branch; taken: Branch },
  edit: Splice,
  since: Minor,
): Splice {
  const { source } = template;
  const { start, code } = first.opener;
  const keyword = first === first.block.branches[0] ? 'if' : 'else if';
  const opener = `${source.text.slice(start, code.start)}${keyword} ${conditionAt(template, start, since)} ${taken.opener.trimsRight ? '-' : ''}}}`;
  const next = `{{${terminatorOf(taken).trimsLeft ? '-' : ''} ${keyword === 'if' ? 'else ' : ''}`;
  return { source, start, end: code.start, text: opener + spliced(source, [edit], taken) + next };
}

interface Hunk extends Span {
  splices: Splice[];
}

function hunksOf(template: Template, splices: Splice[]): Hunk[] {
  const { source } = template;
  const hunks: Hunk[] = [];
  for (const splice of inOrder(splices)) {
    const start = source.lineStart(splice.start);
    const end = source.lineEnd(splice.end);
    const last = hunks.at(-1);
    if (last && source.text.slice(last.end, start).length <= '\r\n'.length) {
      last.end = end;
      last.splices.push(splice);
    } else {
      hunks.push({ start, end, splices: [splice] });
    }
  }
  return hunks;
}

function isWhole(lines: string[]): boolean {
  let depth = 0;
  for (const [, keyword] of lines.join('\n').matchAll(/\{\{-?\s*(if|with|range|else|end)\b/g)) {
    if (depth === 0 && (keyword === 'else' || keyword === 'end')) return false;
    if (keyword !== 'else') depth += keyword === 'end' ? -1 : 1;
  }
  return depth === 0;
}

function guardHunk(template: Template, hunk: Hunk, condition: string): Splice {
  const { source } = template;
  const before = source.text.slice(hunk.start, hunk.end).split(/\r?\n/);
  const after = spliced(source, hunk.splices, hunk).split(/\r?\n/);
  const head: string[] = [];
  const tail: string[] = [];
  while (before.length > 0 && before[0] === after[0]) {
    head.push(before.shift() as string);
    after.shift();
  }
  while (before.length > 0 && before.at(-1) === after.at(-1)) {
    tail.unshift(before.pop() as string);
    after.pop();
  }
  if (!isWhole(before) || !isWhole(after)) {
    const reason =
      'A block cuts across these lines, so they cannot serve both APIs. Convert it by hand.';
    throw new NeedsPerson({ source, start: hunk.start }, reason);
  }
  const margin = /^ */.exec(after[0] ?? before[0] ?? '')?.[0];
  const otherwise = before.length > 0 ? [`${margin}{{- else }}`, ...before] : [];
  const lines = [`${margin}{{- if ${condition} }}`, ...after, ...otherwise, `${margin}{{- end }}`];
  return {
    source,
    start: hunk.start,
    end: hunk.end,
    text: [...head, ...lines, ...tail].join('\n'),
  };
}

/** Makes changes apply from `since` on, and keeps the old lines for older clusters. */
export function guarded(template: Template, splices: Splice[], since: Minor): Splice[] {
  const branches = splices.filter(({ text }) => NEW_ELSE.test(text));
  const others = splices.filter((splice) => !branches.includes(splice));
  return [
    ...branches.map((splice) => {
      const condition = conditionAt(template, splice.start, since);
      return { ...splice, text: splice.text.replace('else', () => `else if ${condition}`) };
    }),
    ...hunksOf(template, others).map((hunk) =>
      guardHunk(template, hunk, conditionAt(template, hunk.start, since)),
    ),
  ];
}

/** Makes a test for a removed API pass also where its successor is served. */
export function widened(template: Template, test: Span, since: Minor): Splice {
  const { source } = template;
  const old = source.text.slice(test.start, test.end);
  const text = `or (${old}) (${conditionAt(template, test.start, since)})`;
  return { source, start: test.start, end: test.end, text };
}
