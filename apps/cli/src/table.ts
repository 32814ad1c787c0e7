import Table from 'cli-table3';

const BORDERS = [
  'top',
  'top-mid',
  'top-left',
  'top-right',
  'bottom',
  'bottom-mid',
  'bottom-left',
  'bottom-right',
  'left',
  'left-mid',
  'mid',
  'mid-mid',
  'right',
  'right-mid',
];

/** Aligns cells in columns, without borders. */
export function table(rows: string[][]): string {
  const drawn = new Table({
    chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ''])), middle: '  ' },
    style: { 'padding-left': 0, 'padding-right': 0, border: [], head: [], compact: true },
  });
  drawn.push(...rows);
  return drawn.toString().replace(/ +$/gm, '');
}
