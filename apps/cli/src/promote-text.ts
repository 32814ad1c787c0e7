import { plural, printable } from '@refit/model';
import type { PromotionResult, StorageMigration } from '@refit/promote';
import { describeCommand } from './foreground';
import { indent, paint } from './output';
import { table } from './table';

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${paint('bold', title)}\n${indent(lines.join('\n'), 2)}`] : [];
}

export function describePromotion(result: PromotionResult, wrote: boolean): string {
  const { packages, files, outcome } = result;
  const rows = packages.map(({ from, to, alias }) => [from, `-> ${to}`, `as ${alias}`]);
  const left = outcome.left.map(({ path, line, reason }) => `${path}:${line}: ${reason}`);
  const count = `${wrote ? 'Changed' : 'Would change'} ${plural(files.length, 'file')}.`;
  return [
    printable(table(rows)),
    ...section('Files', wrote ? [] : files.map(printable)),
    ...section('Commands', outcome.commands.map(describeCommand)),
    ...section('Different on a second run of the generators', outcome.unstable.map(printable)),
    ...section('For you to check', left.map(printable)),
    ...section('Notes', outcome.notes.map(printable)),
    files.length > 0 ? count : 'Already promoted: nothing to change.',
  ].join('\n\n');
}

export function describeMigration(migration: StorageMigration, wrote: boolean): string {
  const { text, crds, warnings } = migration;
  const count = crds.reduce((sum, crd) => sum + crd.objects, 0);
  const objects = plural(count, 'object');
  const ending = wrote ? `Migrated ${objects}.` : `Run again with --write to migrate ${objects}.`;
  return [
    printable(text),
    ...section('For you to check', warnings.map(printable)),
    crds.some(({ due }) => due) ? ending : 'Nothing to migrate.',
  ].join('\n\n');
}
