import type { Span } from '@refit/model';
import type { Field, Node } from './node';

/** The start of the comment lines right above a field, or of its own line. */
export function headOf({ source, start }: Field): number {
  const column = source.column(start);
  let head = source.lineStart(start);
  while (head > 1) {
    const above = source.lineStart(head - 1);
    if (!source.text.startsWith(`${' '.repeat(column)}#`, above)) break;
    head = above;
  }
  return head;
}

export function commentsAbove(field: Field): string[] {
  const { source, map, start } = field;
  if (map.flow || !source.startsLine(start)) return [];
  return source.text.slice(headOf(field), start).match(/#.*/g) ?? [];
}

/** Keys and scalars, in which a `#` starts no comment. */
function wordsIn(node: Node): Span[] {
  if (node.type === 'scalar') return [node];
  return [
    ...node.ownItems.flatMap(wordsIn),
    ...node.ownFields.flatMap(({ start, keyEnd, value }) => [
      { start, end: keyEnd },
      ...wordsIn(value),
    ]),
  ];
}

/** The comments that would be lost with a field. Those of `carried` fields live on elsewhere. */
export function commentsLostWith(field: Field, carried: Set<Field>): string[] {
  if (field.map.flow || carried.has(field)) return [];
  const { source, keyEnd, end } = field;
  const safe = [...carried].map((one) => ({ start: headOf(one), end: one.end }));
  const taken = [...wordsIn(field.value), ...safe];
  const comments: string[] = [];
  for (let at = keyEnd; at < end; at += 1) {
    if (source.text[at] !== '#' || taken.some((range) => range.start <= at && at < range.end))
      continue;
    comments.push(source.text.slice(at, source.lineEnd(at)));
    at = source.lineEnd(at);
  }
  return comments;
}
