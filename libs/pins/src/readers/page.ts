import { Lines, MAX_LINE } from '../lines';
import { readScript } from './script';
import type { Document, Reading, Setting } from './reader';
import { readYaml } from './yaml';

const FENCE = /^[\s>]*(?:`{3,}|~{3,})\s*\{?([\w-]*)[^`]*$|^-{4}$|^\.{4}$/;
const HEADING = /^(?:#{1,6}|={1,6}) /;
/** Columns that spaces set apart, as `kubectl get` prints them. */
const COLUMNS = /^\s*[\w./-]+ {2,}[^\s=:].* {2,}\S/;

const TABLE_ROW = /^\s*\||\s\|\s.*\s\|\s|<td/;

interface Block {
  first: number;
  last: number;
  language: string;
  reading?: Reading;
}

function blocksOf(lines: Lines): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  lines.all.forEach((text, index) => {
    const fence = text.length <= MAX_LINE && FENCE.exec(text.trimEnd());
    if (!fence) return;
    if (open) {
      blocks.push({ ...open, last: index });
      open = undefined;
    } else {
      open = { first: index + 2, last: index, language: fence[1] ?? '' };
    }
  });
  return blocks;
}

function cellsOf(row: string): string[] {
  const cells = row.replace(/^\s*\|/, '').split('|');
  return cells.map((cell) => cell.replace(/<[^<>]*>|\]\([^()]*\)|[[*`\\]/g, '').trim());
}

/** A cell is known by the heading of its column, and by the first cell of its row. */
function cellAt(lines: Lines, offset: number): Setting {
  const line = lines.lineOf(offset);
  const above = lines.between(1, line);
  const header = above[above.findLastIndex((text) => !text.includes('|')) + 1] ?? '';
  const column = cellsOf(lines.before(offset)).length - 1;
  const row = column > 0 ? cellsOf(lines.at(line)).find((cell) => /\w/.test(cell)) : undefined;
  return { role: 'table', names: [cellsOf(header)[column] ?? ''], row };
}

/** Markdown, AsciiDoc, reStructuredText and HTML: prose, tables and blocks of code. */
export function readPage(document: Document): Reading {
  const { lines } = document;
  const blocks = blocksOf(lines);

  function blockAt(line: number): Block | undefined {
    return blocks.find(({ first, last }) => first <= line && line <= last);
  }

  function headingOver(line: number): string {
    return (
      lines.between(1, line).findLast((text, index) => HEADING.test(text) && !blockAt(index + 1)) ??
      ''
    );
  }

  function settingIn(block: Block, offset: number): Setting {
    const code = new Lines(lines.between(block.first, block.last).join('\n'));
    const read = /^(?:ya?ml|json)$/i.test(block.language) ? readYaml : readScript;
    block.reading ??= read({ ...document, lines: code });
    return block.reading.settingAt(offset - lines.startOf(block.first));
  }

  return {
    settingAt(offset) {
      const line = lines.lineOf(offset);
      const block = blockAt(line);
      const text = lines.at(line);
      if (block)
        return COLUMNS.test(text) ? { role: 'output', names: [] } : settingIn(block, offset);
      if (/^(?: {4}|\t)\s*(?:\$ |--|export )|^:[\w-]+: /.test(text))
        return { role: 'value', names: [] };
      if (TABLE_ROW.test(text)) return cellAt(lines, offset);
      return { role: 'prose', names: [], notes: headingOver(line) };
    },
  };
}
