import type { Span } from '@refit/model';
import type { Node } from '../yaml/node';
import { Unreadable } from '../yaml/unreadable';
import type { Branch } from './syntax';
import type { View } from './view';

/** One way to read a document of a template. */
export interface Reading {
  view: View;
  root: Node;
}

const MAX_SPLITS = 4;

/** The branches of the innermost block with an `else` that is open, or has just closed, at a fault. */
function alternativesAt(view: View, offset: number): Branch[][] {
  const blocks = view.template.blocks.filter(
    ({ branches, start }) =>
      start <= offset && branches.length > 1 && !branches.some((one) => view.hidden.includes(one)),
  );
  const block = blocks.findLast(({ end }) => offset < end) ?? blocks.at(-1);
  return block?.branches.map((branch) => [branch]) ?? [];
}

/** Where the values choose among several `apiVersion` or `kind` lines, the branches around each. */
function alternativeHeaders(view: View, root: Node): Branch[][] {
  const headers = [root.all('apiVersion'), root.all('kind')].find((fields) => fields.length > 1);
  const chains = headers?.map(({ start }) => view.template.branchesAt(start)) ?? [];
  return new Set(chains.map((chain) => chain.at(-1))).size > 1 ? chains : [];
}

/**
 * A document is read once, with all its branches side by side. Only where they do not fit together
 * as one object is it read once for each of them.
 */
export function readingsOf(view: View, range: Span, splits = 0): Reading[] {
  function readEach(alternatives: Branch[][]): Reading[] {
    return alternatives.flatMap((shown) => {
      const hidden = alternatives.flat().filter((branch) => !shown.includes(branch));
      return readingsOf(view.without(hidden), range, splits + 1);
    });
  }
  let root: Node | undefined;
  try {
    root = view.parseObject(range);
  } catch (error) {
    const maySplit = error instanceof Unreadable && splits < MAX_SPLITS;
    const alternatives = maySplit ? alternativesAt(view, error.offset) : [];
    if (alternatives.length === 0) throw error;
    return readEach(alternatives);
  }
  if (!root) return [];
  const headers = splits < MAX_SPLITS ? alternativeHeaders(view, root) : [];
  return headers.length > 0 ? readEach(headers) : [{ view, root }];
}
