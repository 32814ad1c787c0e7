import type { Move } from '@refit/model';
import { anchorAt } from '../anchors';
import type { Pin } from '../judge/verdict';
import type { Mention } from '../mentions';

/** What a pin is to become, or why it has to be left. */
export type Value = { text: string; unverified?: string } | { left: string };

export function moveOf(
  mention: Mention,
  fields: Pick<Move, 'kind' | 'to' | 'reason'> & Partial<Move>,
): Move {
  const { path, line, lines, token } = mention;
  return { path, line, from: token.text, anchor: anchorAt(lines, token.start), ...fields };
}

export function movePin(
  pin: Pin,
  minor: number,
  value: { text: string; unverified?: string },
  listed = false,
): Move {
  const { kind, reason, provider } = pin;
  return moveOf(pin, {
    kind,
    to: value.text,
    minors: { from: `1.${pin.minor}`, to: `1.${minor}` },
    reason,
    ...(provider && { provider }),
    ...(value.unverified && { unverified: value.unverified }),
    ...(listed && { anchor: { ...anchorAt(pin.lines, pin.token.start), listed } }),
  });
}
