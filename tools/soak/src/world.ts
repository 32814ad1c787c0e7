import { existsSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { folder, read } from '@refit/testbed';

/** What `after` acts on: a file for each repository, named by its first commit. */
export class World {
  private readonly dir = folder();

  /** It notes its start and its end, and takes long enough for a worker to be killed meanwhile. */
  get command(): string {
    const file = `${this.dir}/$(git rev-list --max-parents=0 HEAD)`;
    return `file=${file}; echo start >> $file; sleep 1; echo end >> $file`;
  }

  notesOf(root: string): string[] {
    return existsSync(join(this.dir, root)) ? read(this.dir, root).trim().split('\n') : [];
  }

  watch(onNote: (root: string) => void): FSWatcher {
    return watch(this.dir, (_event, name) => onNote(name ?? ''));
  }
}
