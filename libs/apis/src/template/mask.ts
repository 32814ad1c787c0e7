import type { Span } from '@refit/model';
import type { Expression } from './expression';
import {
  isDefinition,
  type Block,
  type Branch,
  type Output,
  type Part,
  type Template,
} from './syntax';

/** Whole lines that the mask leaves out. */
export interface Hole extends Span {
  /** The column at which its lines come out. */
  indent: number;
  /** What writes them; absent for text that cannot be read as YAML. */
  expression?: Expression;
  /** It is in a branch that is hidden, so it is there only to be stepped over. */
  hidden?: boolean;
}

const INDENT = /\b(n?)indent\s+(\d+)/;
const UNREAD_KEY =
  /^( *)(?:containers|initContainers|volumes|volumeClaimTemplates|affinity|annotations|tls):/gm;
const PLACEHOLDER = 'x';
const DROPPED = /^ ?x*\s*$/;

/**
 * A template as plain YAML, offset for offset. Actions that steer become spaces, so every branch
 * shows. Those that write a value become a placeholder, and those that write lines become holes.
 */
export class Mask {
  readonly holes: Hole[] = [];
  /** The ranges that placeholders stand for. */
  readonly placeholders: Span[] = [];
  text: string;

  constructor(
    private readonly template: Template,
    parts: Part[],
    private readonly isHidden: (branch: Branch) => boolean,
  ) {
    this.text = this.blank({ start: 0, end: parts[0]?.start ?? 0 });
    this.write(parts);
  }

  /** Gives up on the field around a fault, if it is one that no conversion reads. */
  dropUnread(offset: number): boolean {
    for (const { 0: line, 1: margin = '', index } of this.text.matchAll(UNREAD_KEY)) {
      const next = new RegExp(`^ {0,${margin.length}}[A-Za-z][\\w-]*:|^---`, 'gm');
      const start = index + line.length;
      next.lastIndex = start;
      const end = next.exec(this.text)?.index ?? this.text.length;
      if (offset < start || offset >= end || DROPPED.test(this.text.slice(start, end))) continue;
      const last = start + this.text.slice(start, end).trimEnd().length;
      this.text = `${this.text.slice(0, start)} ${PLACEHOLDER.repeat(last - start - 1)}${this.text.slice(last)}`;
      return true;
    }
    return false;
  }

  /** Where the next YAML after an offset starts. */
  nextContent(offset: number): number {
    const gap = /(?:\s|#.*)*/y;
    gap.lastIndex = Math.min(offset, this.text.length);
    gap.exec(this.text);
    return gap.lastIndex;
  }

  private write(parts: Part[]): void {
    for (const part of parts) {
      if (part.type === 'text') this.text += this.slice(part);
      else if (part.type === 'output') this.writeOutput(part);
      else if (part.type === 'block') this.writeBlock(part);
      else this.text += this.blank(part);
    }
  }

  private writeOutput(output: Output): void {
    const { source } = this.template;
    const [, newline, width] = INDENT.exec(this.slice(output)) ?? [];
    const isAlone = this.endsLine(output) && (width !== undefined || this.startsLine(output));
    if (!isAlone) return this.writePlaceholder(output);
    const margin = newline || output.trimsLeft ? 0 : source.column(output.start);
    this.writeHole(output, { indent: margin + Number(width ?? 0), expression: output.expression });
  }

  private writeBlock(block: Block): void {
    const { source } = this.template;
    if (isDefinition(block)) {
      this.text += this.blank(block);
    } else if (this.rendersLines(block)) {
      for (const branch of block.branches) this.writeBranch(branch);
      this.text += this.blank(block.closer);
    } else if (this.startsLine(block) && this.endsLine(block)) {
      const isSilent = block.branches.every(({ parts }) =>
        parts.every((part) => this.isSilent(part)),
      );
      if (isSilent) this.text += this.blank(block);
      else this.writeHole(block, { indent: source.column(block.start) });
    } else {
      this.writePlaceholder(block);
    }
  }

  private writeBranch(branch: Branch): void {
    this.text += this.blank(branch.opener);
    if (!this.isHidden(branch)) return this.write(branch.parts);
    const indent = /^ *(?=[^\s{#])/m.exec(this.slice(branch))?.[0].length ?? 0;
    this.writeHole(branch, { indent, hidden: true });
  }

  private writePlaceholder({ start, end }: Span): void {
    this.placeholders.push({ start, end });
    this.text += PLACEHOLDER.repeat(end - start);
  }

  private writeHole({ start, end }: Span, hole: Omit<Hole, keyof Span>): void {
    this.holes.push({ start, end, ...hole });
    this.text += this.blank({ start, end });
  }

  /** Whether a block holds lines of its own, and not just a piece of the line that it is on. */
  private rendersLines(block: Block): boolean {
    const { text } = this.template.source;
    const isAlone = this.startsLine(block);
    return block.branches.some(({ parts }) =>
      parts.some((part) => {
        if (part.type === 'block') return this.rendersLines(part);
        if (part.type !== 'text') return part.type === 'output' && INDENT.test(this.slice(part));
        let rendered = this.slice(part);
        if (!isAlone && text.endsWith('-}}', part.start)) rendered = rendered.trimStart();
        if (!isAlone && text.startsWith('{{-', part.end)) rendered = rendered.trimEnd();
        return rendered.includes('\n');
      }),
    );
  }

  private isSilent(part: Part): boolean {
    if (part.type === 'text') return this.slice(part).trim() === '';
    return part.type === 'assignment' || part.type === 'comment';
  }

  private startsLine({ start }: Span): boolean {
    return this.text.slice(this.template.source.lineStart(start), start).trim() === '';
  }

  private endsLine({ end }: Span): boolean {
    const { source } = this.template;
    const rest = source.text.slice(end, source.lineEnd(end));
    return /^\s*(?:$|#|\{\{-?\s*(?:end|else|\/\*))/.test(rest);
  }

  private slice({ start, end }: Span): string {
    return this.template.source.text.slice(start, end);
  }

  private blank(range: Span): string {
    return this.slice(range).replace(/[^\r\n]/g, ' ');
  }
}
