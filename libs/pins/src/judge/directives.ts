// How far a `refit:` comment reaches: over its line, and over all that continues that line.
import { directiveOf, isComment } from '@refit/model';
import { indentOf, MAX_LINE, type Lines } from '../lines';

const FENCE = /^\s*```/;
const RUNS_ON = /\\\s*$/;
const HEREDOC = /(?<![<\d] ?)<<-? *["']?([A-Z]+)\b/;
const ITEM = /^\s*- +/;
/** YAML may put a list's items in the column of its key, and a branch is in that of its `if`. */
const HANGS = /^\s*(?:- |(?:\} *)?(?:else|elif)\b)/;
const TABLE = /^\[\[?[\w.-]+\]\]?\s*(?:#|$)/;
const SETTING = /^\W*(?:export )?\w[\w.-]* *[:?]?[=:] *["']?v?\d\.\d/;

interface Scope {
  depth: number;
  directive: string;
}

function isFiller(text: string): boolean {
  return text.trim() === '' || isComment(text);
}

/** How deep each line is nested. A comment or a blank line ends nothing, so it is the deepest. */
function depthsOf({ all }: Lines): number[] {
  let [isFenced, isJoined] = [false, false];
  let terminator: string | undefined;
  return all.map((text) => {
    if (isFiller(text)) return Infinity;
    const indent = TABLE.test(text) ? -1 : indentOf(text) + (HANGS.test(text) ? 0.5 : 0);
    const depth = indent + MAX_LINE * [isFenced, isJoined, terminator].filter(Boolean).length;
    isFenced = isFenced !== FENCE.test(text);
    isJoined = RUNS_ON.test(text);
    terminator = text.trim() === terminator ? undefined : (terminator ?? HEREDOC.exec(text)?.[1]);
    return depth;
  });
}

function directivesIn(lines: Lines): (string | undefined)[] {
  if (!/refit:/i.test(lines.text)) return [];
  let open: Scope[] = [];
  let above: string | undefined;
  return depthsOf(lines).map((depth, index) => {
    const text = lines.at(index + 1);
    const beside = directiveOf(text);
    open = open.filter((scope) => scope.depth < depth);
    if (above) open.push({ depth, directive: above });
    // Beside an item's first key, it is about that key and not about the keys below it.
    const dash = ITEM.exec(text)?.[0].trimStart().length ?? 0;
    if (beside) open.push({ depth: depth + Math.max(0, dash - 0.5), directive: beside });
    // A comment waits for its line, which may be a setting that is commented out.
    above = isFiller(text) && !SETTING.test(text) ? (beside ?? above) : undefined;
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
