import type { Lines } from '../lines';

/** What a format says about a position in a file. */
export interface Setting {
  /**
   * `dependency` is what the format itself says is no pin, such as the release of a Terraform
   * provider. `output` is what a command printed, shown in a page.
   */
  role: 'value' | 'comment' | 'prose' | 'table' | 'output' | 'dependency';
  /** The keys and blocks around it, innermost first. */
  names: string[];
  /** What describes it: a description, a heading, the fields next to it. */
  notes?: string;
  /** What the record or table row that holds it is about: `v2.3.0` or `main` in a table of releases. */
  row?: string;
  /** Whether the format reads it as a number, so that `1.30` would need quotes. */
  isNumber?: boolean;
  /** Finds where the variable that it sets is used. Most values never need that. */
  uses?: () => Context[];
}

/** A setting, with what the line itself says. */
export interface Context extends Setting {
  before: string;
  after: string;
  /** `before`, with the lines that a backslash joins to it. */
  command: string;
}

export interface Reading {
  settingAt(offset: number): Setting;
  /** The first line that does not parse, of what `settingAt` has had to parse so far. */
  brokenAt?: number;
}

export interface Document {
  path: string;
  lines: Lines;
  /** The files directly in a folder of the repository whose names pass a test. */
  filesIn(folder: string, wanted: (path: string) => boolean): Document[];
}

export type Reader = (document: Document) => Reading | Promise<Reading>;
