// How far a `refit:` comment reaches: over its line, and over all that continues that line.
import { directiveOf, isComment } from '@refit/model';
import { indentOf, MAX_LINE, type Lines } from '../lines';

const FENCE = /^\s*```/;
const RUNS_ON = /\\\s*$/;
const ITEM = /^\s*- +/;

interface Scope {
  depth: number;
  directive: string;
}

/** How deep each line is nested. A comment or a blank line ends nothing, so it is the deepest. */
function depthsOf({ all }: Lines): number[] {
  let [isFenced, isJoined] = [false, false];
  return all.map((text) => {
    if (text.trim() === '' || isComment(text)) return Infinity;
    // YAML may put a list's items in the column of its key.
    const indent = indentOf(text) + (ITEM.test(text) ? 0.5 : 0);
    const depth = indent + MAX_LINE * (Number(isFenced) + Number(isJoined));
    isFenced = isFenced !== FENCE.test(text);
    isJoined = RUNS_ON.test(text);
    return depth;
  });
}

function directivesIn(lines: Lines): (string | undefined)[] {
  if (!/refit:/i.test(lines.text)) return [];
  let open: Scope[] = [];
  return depthsOf(lines).map((depth, index) => {
    const text = lines.at(index + 1);
    const [above, beside] = [directiveOf('', lines.at(index)), directiveOf(text)];
    open = open.filter((scope) => scope.depth < depth);
    if (above) open.push({ depth, directive: above });
    // Beside an item's first key, it is about that key and not about the keys below it.
    const dash = ITEM.exec(text)?.[0].trimStart().length ?? 0;
    if (beside) open.push({ depth: depth + Math.max(0, dash - 0.5), directive: beside });
    return open.at(-1)?.directive;
  });
}

const known = new WeakMap<Lines, (string | undefined)[]>();

/** What the nearest `refit:` comment that reaches a line says of it. */
export function directiveAt(lines: Lines, line: number): string | undefined {
  const directives = known.get(lines) ?? directivesIn(lines);
  known.set(lines, directives);
  return directives[line - 1];
}
