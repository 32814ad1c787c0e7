import type { Route } from '../target';
import type { Editor } from '../yaml/editor';
import type { Node } from '../yaml/node';

export interface ConversionContext extends Route {
  edit: Editor;
  /** The object is a patch: what it leaves out comes from its base, so it gets no defaults. */
  partial: boolean;
}

/** What changes besides `apiVersion`. A kind without a conversion changes nothing else. */
export interface Conversion {
  kinds: string[];
  /** Throws NeedsPerson where no safe conversion exists. */
  convert(object: Node, context: ConversionContext): void;
  /** Keys that the conversion moves, renames or drops. A patch that names one must change too. */
  moves?: string[];
  /** Keys that the new API has nowhere. If a template still shows one afterwards, it was misread. */
  obsolete?: string[];
  /** Where the scalar at a JSON pointer went, if that is certain. `value` is what a patch puts there. */
  repoint?(pointer: string, value: unknown): string | undefined;
}
