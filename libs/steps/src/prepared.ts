import { createHash } from 'node:crypto';
import type { ActionPreview } from '@refit/model';

/** An action that has been worked out, and not yet carried out. */
export interface PreparedAction {
  preview: ActionPreview;
  perform(): Promise<void>;
}

export function digestOf(changes: string): string {
  return createHash('sha256').update(changes).digest('hex');
}
