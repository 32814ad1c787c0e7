import { NeedsPerson } from '../yaml/source';
import type { Template } from './syntax';

const ROOT_ACCESS = /[\s({](\$?\w*(?:\.\w+)*?)\.(?:Capabilities|Values|Release|Chart)\b/;

/** The root is `$`, except in a named template, whose own code must show how it reaches it. */
export function rootAt(template: Template, offset: number): string {
  const { source } = template;
  const definition = template.branchesAt(offset).find(({ keyword }) => keyword === 'define');
  if (!definition) return '$';
  const body = source.text.slice(definition.start, definition.end);
  const prefix =
    ROOT_ACCESS.exec(body)?.[1] ?? (/include "[^"]+" \.[\s)]/.test(body) ? '' : undefined);
  if (prefix !== undefined) return prefix.startsWith('$') ? prefix : `$${prefix}`;
  const reason =
    'Refit cannot tell how this named template reaches .Capabilities and .Values. Convert it by hand.';
  throw new NeedsPerson({ source, start: offset }, reason);
}
