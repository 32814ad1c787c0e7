import type { Span } from '@refit/model';

/** A pipeline is held as nested calls: `a | f b` is `f b a`. */
export type Expression = Span &
  (
    | { type: 'literal'; value: string | number | boolean | null }
    /** `.a.b` starts at `.`, and `$x.a` at `$x`. */
    | { type: 'path'; from: string; keys: string[] }
    | { type: 'call'; name: string; args: Expression[] }
    | { type: 'opaque' }
  );

interface Token extends Span {
  text: string;
}

const TOKEN = /"(?:\\.|[^"\\])*"|`[^`]*`|[()|]|[^\s()|"`]+/g;
const MAX_TOKENS = 500;
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

function termOf({ text, start, end }: Token): Expression {
  const constant = CONSTANTS.get(text);
  if (constant !== undefined) return { type: 'literal', value: constant, start, end };
  if (/^["`]/.test(text)) {
    const escaped = text.startsWith('"') && text.includes('\\');
    return escaped
      ? { type: 'opaque', start, end }
      : { type: 'literal', value: text.slice(1, -1), start, end };
  }
  if (/^-?\d/.test(text)) return { type: 'literal', value: Number(text), start, end };
  if (!/^[.$]/.test(text) || text.endsWith('.APIVersions.Has')) {
    return { type: 'call', name: text.slice(text.lastIndexOf('.') + 1), args: [], start, end };
  }
  const [from, ...keys] = text.split('.');
  return { type: 'path', from: from || '.', keys: keys.filter(Boolean), start, end };
}

function readCommand(tokens: Token[], piped?: Expression): Expression {
  const terms: Expression[] = [];
  let token: Token | undefined;
  let end = 0;
  const start = piped?.start ?? tokens[0]?.start ?? 0;
  while ((token = tokens[0]) && token.text !== '|' && token.text !== ')') {
    tokens.shift();
    terms.push(token.text === '(' ? readPipeline(tokens) : termOf(token));
    end = (token.text === '(' ? tokens.shift() : token)?.end ?? end;
  }
  const [head, ...args] = piped ? [...terms, piped] : terms;
  if (head && args.length === 0) return head;
  if (head?.type !== 'call' || head.args.length > 0) return { type: 'opaque', start, end };
  return { type: 'call', name: head.name, args, start, end };
}

function readPipeline(tokens: Token[]): Expression {
  let result = readCommand(tokens);
  while (tokens[0]?.text === '|') {
    tokens.shift();
    result = readCommand(tokens, result);
  }
  return result;
}

/** Reads the code at `range`. What it does not understand is `opaque`. */
export function parseExpression(text: string, range: Span): Expression {
  const tokens = Array.from(text.slice(range.start, range.end).matchAll(TOKEN), (match) => {
    const start = range.start + match.index;
    return { text: match[0], start, end: start + match[0].length };
  });
  return tokens.length > MAX_TOKENS ? { type: 'opaque', ...range } : readPipeline(tokens);
}

/** The expression and all those inside it. */
export function termsOf(expression: Expression): Expression[] {
  return [expression, ...(expression.type === 'call' ? expression.args.flatMap(termsOf) : [])];
}
