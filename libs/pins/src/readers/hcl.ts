import { posix } from 'node:path';
import { isHcl } from '../paths';
import { hclParser, type HclParser, type HclSyntax, type Scope } from './hcl-syntax';
import { contextOf, isInComment, once } from './inline';
import type { Context, Document, Reading, Setting } from './reader';

/** How many variables, locals and modules a value is followed through. */
const MAX_HOPS = 4;
const syntaxes = new WeakMap<Document, HclSyntax>();

function syntaxOf(document: Document, parse: HclParser): HclSyntax {
  const syntax = syntaxes.get(document) ?? parse(document.lines.text);
  syntaxes.set(document, syntax);
  return syntax;
}

function scopesAt(document: Document, offset: number, parse: HclParser): Scope[] {
  return syntaxOf(document, parse).scopes.filter(
    ({ start, end }) => start <= offset && offset < end,
  );
}

function blockText({ lines }: Document, [block]: Scope[]): string {
  return block?.labels && block.name !== 'locals' ? lines.text.slice(block.start, block.end) : '';
}

function sourceOf(block: string): string | undefined {
  return /^\s*source\s*=\s*"([^"]*)"/m.exec(block)?.[1];
}

function settingOf(document: Document, scopes: Scope[], offset: number): Setting {
  // A version that is itself a key is known by the map around it.
  const named = scopes.filter((scope) => scope.labels || offset > scope.start + scope.name.length);
  const names = named.map(({ name, labels }) => labels?.[0] ?? name).reverse();
  const [block, attribute] = scopes;
  const isRelease =
    block?.name === 'terraform' ||
    (/^(?:module|provider)$/.test(block?.name ?? '') && attribute?.name === 'version');
  if (isRelease) return { role: 'dependency', names };
  const text = blockText(document, scopes);
  const description = /^\s*description\s*=\s*"(.*)"/m.exec(text)?.[1];
  const role = names[0] === 'description' ? 'prose' : 'value';
  return { role, names, notes: description ?? sourceOf(text) };
}

/** How other code refers to the value in `scopes`, and the folder where that code is. */
function referenceTo(
  document: Document,
  scopes: Scope[],
): { name: string; folder: string } | undefined {
  const [outer, inner] = scopes;
  const folder = posix.dirname(document.path);
  if (!outer) return undefined;
  if (outer.name === 'variable') return { name: `var.${outer.labels?.[0]}`, folder };
  if (outer.name === 'locals')
    return {
      name: `local.${scopes
        .slice(1)
        .map(({ name }) => name)
        .join('.')}`,
      folder,
    };
  if (!outer.labels && outer.name !== 'inputs') return { name: `var.${outer.name}`, folder };
  const source = sourceOf(
    outer.name === 'inputs' ? document.lines.text : blockText(document, scopes),
  );
  if (!source?.startsWith('.')) return undefined;
  return { name: `var.${inner?.name}`, folder: posix.join(folder, source, '.') };
}

function usesAt(document: Document, scopes: Scope[], parse: HclParser, hops: number): Context[] {
  const reference = referenceTo(document, scopes);
  if (!reference || hops === 0 || !/^[\w.-]+$/.test(reference.name)) return [];
  const pattern = new RegExp(String.raw`v?(?:\$\{)?\b${reference.name}(?![\w-])\}?`, 'g');
  return document.filesIn(reference.folder, isHcl).flatMap((user) =>
    [...user.lines.text.matchAll(pattern)].slice(0, 5).flatMap(({ index, 0: text }) => {
      const around = scopesAt(user, index, parse);
      if (around[0]?.name === 'variable') return [];
      const use = contextOf(user.lines, index, index + text.length, settingOf(user, around, index));
      return [use, ...usesAt(user, around, parse, hops - 1)];
    }),
  );
}

/** Terraform, OpenTofu, tfvars, Terragrunt and Packer. Versions in comments need no parse. */
export async function readHcl(document: Document): Promise<Reading> {
  const parse = await hclParser();
  const reading: Reading = {
    settingAt(offset) {
      if (isInComment(document.lines.before(offset))) return { role: 'comment', names: [] };
      const { brokenAt, numbers } = syntaxOf(document, parse);
      const scopes = scopesAt(document, offset, parse);
      reading.brokenAt = brokenAt;
      return {
        ...settingOf(document, scopes, offset),
        isNumber: numbers.includes(offset),
        uses: once(() => usesAt(document, scopes, parse, MAX_HOPS)),
      };
    },
  };
  return reading;
}
