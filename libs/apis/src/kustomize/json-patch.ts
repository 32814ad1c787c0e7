import { conversionOf } from '../conversions';
import type { Editor, Note } from '../yaml/editor';
import type { Node } from '../yaml/node';

function keysIn(node: Node | undefined): string[] {
  if (!node) return [];
  const children = [...node.fields.map(({ value }) => value), ...node.items];
  return [...node.fields.map(({ key }) => key), ...children.flatMap(keysIn)];
}

/** The first key of a pointer or a dotted path that converting `kind` moves. */
export function movedKeyIn(keys: string[], kind: string): string | undefined {
  const moves = conversionOf(kind)?.moves ?? [];
  return keys.find((key) => moves.includes(key));
}

export function movedKeyNote(at: Node, key: string, kind: string): Note {
  return { at, reason: `Converting the ${kind} moved or reshaped ${key}. Update this to match.` };
}

/** Repoints the operations of a JSON patch at a converted object, and returns those it cannot. */
export function followOperations(operations: Node, kind: string, edit: Editor): Note[] {
  return operations.items.flatMap((operation) =>
    [...operation.each('path'), ...operation.each('from')].flatMap((pointer) => {
      const path = pointer.text ?? '';
      const value = operation.get('value');
      if (path.startsWith('/metadata/')) return [];
      const repointed = conversionOf(kind)?.repoint?.(path, value?.value);
      if (repointed) {
        edit.set(pointer, repointed);
        return [];
      }
      const key = movedKeyIn([...path.split('/'), ...keysIn(value)], kind);
      return key ? [movedKeyNote(pointer, key, kind)] : [];
    }),
  );
}
