import type { ActionPreview } from '@refit/model';

/** An action that has been worked out, and not yet carried out. */
export interface PreparedAction {
  preview: ActionPreview;
  perform(): Promise<void>;
}
