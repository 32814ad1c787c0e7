const MASK = '***';

/** A shorter piece of a secret, such as the `}` of a JSON key, would mask ordinary text. */
const SHORTEST_PIECE = 6;

interface Masker {
  /** Takes the next chunk, and gives what is safe to show so far. */
  push(chunk: string): string;
  /** Gives what was held back in case a secret went on. */
  flush(): string;
}

/** The characters of base64 that depend on `value` alone, wherever in a longer text it starts. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
}

/** `base64` wraps its output at 76 columns, and `openssl base64` at 64. */
function wrappedLines(encoded: string): string[] {
  return [/.{1,76}/g, /.{1,64}/g].flatMap((line) => encoded.match(line) ?? []);
}

function formsOf(value: string): string[] {
  const encoded = base64Forms(value);
  const pieces = [
    ...value.split('\n').map((line) => line.trim()),
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value),
    ...encoded,
    ...encoded.map((form) => form.replaceAll('+', '-').replaceAll('/', '_')),
    ...wrappedLines(Buffer.from(value).toString('base64')),
  ];
  return [value, ...pieces.filter((piece) => piece.length >= SHORTEST_PIECE)];
}

/** Masks `values` in a stream of text, as written and in their common encodings. */
export function createMasker(values: string[]): Masker {
  const forms = [...new Set(values.flatMap(formsOf))].sort((a, b) => b.length - a.length);
  const longest = forms[0]?.length ?? 0;
  let pending = '';

  function mask(text: string): string {
    return forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);
  }

  /** The length of the part of `pending` that no secret, whole or begun, reaches out of. */
  function safeLength(): number {
    let safe = pending.length;
    for (let at = safe - 1; at >= 0 && at > safe - longest; at--) {
      const straddles = forms.some(
        (form) => at + form.length > safe && form.startsWith(pending.slice(at, at + form.length)),
      );
      if (straddles) safe = at;
    }
    return safe;
  }

  function release(length: number): string {
    const text = pending.slice(0, length);
    pending = pending.slice(length);
    return mask(text);
  }

  return {
    push(chunk) {
      pending += chunk;
      return release(safeLength());
    },
    flush: () => release(pending.length),
  };
}
