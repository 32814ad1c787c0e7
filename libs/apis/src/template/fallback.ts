import type { Field } from '../yaml/node';
import { NeedsPerson, type Splice } from '../yaml/source';
import type { Evaluator } from './evaluator';
import type { Block, Branch, Part, Template } from './syntax';

/** Marks a splice that adds an `else`, which a guard must turn into an `else if`. */
export const NEW_ELSE = /^[ \t]*\{\{-? else \}\}/;

/** Renders `lines` on each path through the template that passes none of `fields`. */
export class Fallback {
  constructor(
    private readonly template: Template,
    private readonly evaluator: Evaluator,
    private readonly fields: Field[],
    private readonly lines: string,
  ) {}

  within(parts: Part[]): Splice[] {
    const holders = parts.filter((part) => this.holds(part));
    const [block] = holders;
    if (holders.some(({ type }) => type !== 'block')) return [];
    if (block?.type !== 'block' || holders.length > 1) throw this.refusal();

    const settled = block.branches.map((branch) => this.evaluator.settles(this.template, branch));
    const live = block.branches.filter((_, i) => settled[i] !== false);
    const splices = live.flatMap((branch) =>
      this.holds(branch) ? this.within(branch.parts) : [this.atStartOf(branch)],
    );
    const isTotal = settled.includes(true) || block.branches.at(-1)?.keyword === 'else';
    return isTotal ? splices : [...splices, this.asElseOf(block)];
  }

  private holds({ start, end }: Part | Branch): boolean {
    return this.fields.some((field) => start <= field.start && field.start < end);
  }

  private atStartOf({ opener }: Branch): Splice {
    const { source } = this.template;
    if (opener.trimsRight || source.lineEnd(opener.end) !== opener.end) throw this.refusal();
    return { source, start: opener.end, end: opener.end, text: `\n${this.lines}` };
  }

  private asElseOf({ closer }: Block): Splice {
    const { source } = this.template;
    if (!source.startsLine(closer.start)) throw this.refusal();
    const start = source.lineStart(closer.start);
    const action = `${source.text.slice(start, closer.start)}{{${closer.trimsLeft ? '-' : ''} else }}`;
    return { source, start, end: start, text: `${action}\n${this.lines}\n` };
  }

  private refusal(): NeedsPerson {
    const field = this.fields[0] as Field;
    const old = this.lines.trim().replace(/\s+/g, ' ');
    const reason = `Only some values set ${field.key}, and its default changes. Write "${old}" for the others.`;
    return new NeedsPerson(field, reason);
  }
}
