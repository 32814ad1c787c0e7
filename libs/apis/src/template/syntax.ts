import type { Span } from '@refit/model';
import { Unreadable } from '../yaml/unreadable';
import type { Source } from '../yaml/source';
import { parseExpression, type Expression } from './expression';

/** What stands between `{{` and `}}`, with them. */
export interface Action extends Span {
  trimsLeft: boolean;
  trimsRight: boolean;
  /** Without the braces, the trim marks and the spaces next to them. */
  code: Span;
}

/** One arm of a block. Its range is its body. */
export interface Branch extends Span {
  keyword: string;
  opener: Action;
  /** Absent for a plain `else`. For `define`, the name. */
  condition?: Expression;
  /** The variable that gets the condition's value, or each item of a `range`. */
  binds?: string;
  block: Block;
  parts: Part[];
}

/** From `if`, `with`, `range` or `define` to its `end`. */
export interface Block extends Span {
  type: 'block';
  branches: Branch[];
  closer: Action;
}

export interface Output extends Action {
  type: 'output';
  expression: Expression;
}

interface Assignment extends Action {
  type: 'assignment';
  name: string;
  declares: boolean;
  expression: Expression;
}

export type Part =
  (Span & { type: 'text' }) | (Action & { type: 'comment' }) | Output | Assignment | Block;

const MAX_DEPTH = 100;
const ACTION =
  /\{\{(?<left>-\s)?\s*(?<code>\/\*[^]*?\*\/|(?:"(?:\\.|[^"\\\n])*"|`[^`]*`|[^"`])*?)(?:\s(?<right>-))?\}\}/dy;
const CONTROL =
  /^(?<otherwise>else\b\s*)?(?<keyword>(?:if|with|range|define|block|end)\b)?\s*(?<variables>\$[\w$, ]*:?=)?/;

function malformed(source: Source, offset: number, problem: string): Unreadable {
  return new Unreadable(source, offset, problem, 'Correct the template; helm lint shows more.');
}

function actionAt(source: Source, start: number): Action {
  ACTION.lastIndex = start;
  const match = ACTION.exec(source.text);
  const [from] = match?.indices?.groups?.code ?? [];
  if (!match?.groups || from === undefined)
    throw malformed(source, start, 'This {{ is never closed.');
  const { left, code = '', right } = match.groups;
  return {
    start,
    end: ACTION.lastIndex,
    trimsLeft: left !== undefined,
    trimsRight: right !== undefined,
    code: { start: from, end: from + code.trimEnd().length },
  };
}

/** A Go template, as a tree that keeps every offset. */
export class Template {
  readonly parts: Part[] = [];
  readonly blocks: Block[] = [];
  readonly outputs: Output[] = [];
  readonly assignments: Assignment[] = [];
  private readonly open: Branch[] = [];

  constructor(readonly source: Source) {
    const { text } = source;
    let done = 0;
    while (done < text.length) {
      const next = text.indexOf('{{', done);
      const end = next < 0 ? text.length : next;
      if (end > done) this.add({ type: 'text', start: done, end });
      done = next < 0 ? end : this.read(actionAt(source, next));
    }
    const [unclosed] = this.open;
    if (unclosed)
      throw malformed(source, unclosed.opener.start, `This ${unclosed.keyword} has no end.`);
  }

  /** The branches around an offset, outermost first. */
  branchesAt(offset: number): Branch[] {
    return this.blocks.flatMap(({ branches }) =>
      branches.filter(({ start, end }) => start <= offset && offset < end),
    );
  }

  /** Whether each block that the range touches lies wholly in it, or has one branch around it. */
  isBalanced({ start, end }: Span): boolean {
    return this.blocks.every(
      (block) =>
        block.end <= start ||
        block.start >= end ||
        (block.start >= start && block.end <= end) ||
        block.branches.some((branch) => branch.start <= start && end <= branch.end),
    );
  }

  private add(part: Part): void {
    (this.open.at(-1)?.parts ?? this.parts).push(part);
    if (part.type === 'block') this.blocks.push(part);
    if (part.type === 'output') this.outputs.push(part);
    if (part.type === 'assignment') this.assignments.push(part);
  }

  private read(action: Action): number {
    const { text } = this.source;
    const code = text.slice(action.code.start, action.code.end);
    const head = CONTROL.exec(code);
    const { otherwise, keyword, variables } = head?.groups ?? {};
    const rest = { start: action.code.start + (head?.[0].length ?? 0), end: action.code.end };
    if (/^\/\*|^(?:break|continue)$/.test(code)) {
      this.add({ type: 'comment', ...action });
    } else if (keyword === 'end') {
      Object.assign(this.close(action), { end: action.end, closer: action });
    } else if (otherwise) {
      this.enter(this.close(action), keyword ?? 'else', action, keyword ? rest : undefined);
    } else if (keyword) {
      const block: Block = {
        type: 'block',
        start: action.start,
        end: 0,
        branches: [],
        closer: action,
      };
      this.add(block);
      this.enter(block, keyword, action, rest);
    } else if (variables) {
      const name = variables.replace(/\s*:?=$/, '');
      const declares = variables.endsWith(':=');
      this.add({
        type: 'assignment',
        name,
        declares,
        expression: parseExpression(text, rest),
        ...action,
      });
    } else {
      this.add({ type: 'output', expression: parseExpression(text, rest), ...action });
    }
    return action.end;
  }

  private enter(block: Block, keyword: string, opener: Action, code?: Span): void {
    const condition = code && parseExpression(this.source.text, code);
    const head = this.source.text.slice(opener.code.start, code?.start ?? opener.code.start);
    const binds = /(\$\w*)\s*:=$/.exec(head)?.[1];
    const branch = {
      keyword,
      opener,
      condition,
      binds,
      block,
      parts: [],
      start: opener.end,
      end: 0,
    };
    block.branches.push(branch);
    if (this.open.push(branch) > MAX_DEPTH) {
      throw malformed(this.source, opener.start, `Blocks are nested more than ${MAX_DEPTH} deep.`);
    }
  }

  private close(action: Action): Block {
    const branch = this.open.pop();
    if (!branch) throw malformed(this.source, action.start, 'This closes no block.');
    branch.end = action.start;
    return branch.block;
  }
}

/** The action that ends a branch: the next `else`, or the `end`. */
export function terminatorOf(branch: Branch): Action {
  const { branches, closer } = branch.block;
  return branches[branches.indexOf(branch) + 1]?.opener ?? closer;
}

export function isDefinition(block: Block): boolean {
  return block.branches[0]?.keyword === 'define';
}
