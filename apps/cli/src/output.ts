import { styleText } from 'node:util';
import { printable } from '@refit/model';
import { Option } from 'commander';

type Style = Parameters<typeof styleText>[0];

const DIFF_COLOURS: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

export interface JsonFlag {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option('--json', 'print only JSON on standard output');
}

/** Colours text on a terminal, after making it printable. */
export function paint(style: Style, text: string): string {
  const plain = printable(text);
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, plain) : plain;
}

export function indent(text: string, spaces = 3): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}

/** A diff's lines, printable and coloured. */
export function paintDiff(diff: string): string[] {
  return printable(diff)
    .trimEnd()
    .split('\n')
    .map((line) => {
      const colour = DIFF_COLOURS[line.charAt(0)];
      return colour ? paint(colour, line) : line;
    });
}

/** Prints `data` under `--json`, else what `describe` makes of it with `printable` and `paint`. */
export function report<T>(flags: JsonFlag, data: T, describe: (data: T) => string): void {
  console.log(flags.json ? JSON.stringify(data, null, 2) : describe(data));
}
