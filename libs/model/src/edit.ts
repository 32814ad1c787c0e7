/** A part of a text, by offsets. `end` is the first that is not in it. */
export interface Span {
  start: number;
  end: number;
}

/** Replaces a span with `text`. */
export interface Edit extends Span {
  text: string;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/**
 * The text of `span` after the edits inside it. An edit that overlaps an earlier one is not made,
 * and goes to `onOverlap`.
 */
export function edited(
  text: string,
  edits: Edit[],
  span: Span = { start: 0, end: text.length },
  onOverlap?: (edit: Edit) => void,
): string {
  const inside = edits.filter((edit) => contains(span, edit));
  let result = '';
  let done = span.start;
  for (const edit of inside.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done) {
      onOverlap?.(edit);
      continue;
    }
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done, span.end);
}
