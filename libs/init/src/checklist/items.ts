import { InputError, oneLine } from '@refit/model';
import type { List, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString } from 'mdast-util-to-string';
import { frontmatter } from 'micromark-extension-frontmatter';
import { gfm } from 'micromark-extension-gfm';
import { refuseExtremes } from './limits';

const CHECKBOX = /^\[[ xX]\]\s+/;

/** One list item. All but `children` is about its own words, without those of the items below it. */
export interface Item {
  /** As it was written, with each paragraph on one line. */
  markdown: string;
  /** Its prose, without markup or code blocks. */
  text: string;
  /** The contents of its code spans. */
  quotes: string[];
  links: { text: string; url: string }[];
  blocks: { language: string; code: string }[];
  isTask: boolean;
  children: Item[];
}

function descendants(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(descendants) : [])];
}

function wordsOf(node: Nodes): string {
  return oneLine(toString(node)).trim();
}

function markdownOf(node: Nodes, source: string): string {
  if (node.type === 'code') return `\`\`\`${node.lang ?? ''}\n${node.value}\n\`\`\``;
  const written = source.slice(node.position?.start.offset, node.position?.end.offset);
  return node.type === 'paragraph' ? oneLine(written).trim().replace(CHECKBOX, '') : written;
}

function itemOf(content: Nodes[], isTask: boolean, source: string): Item {
  const own = content.filter((node) => node.type !== 'list');
  const nodes = own.flatMap(descendants);
  const prose = own.filter((node) => node.type !== 'code');
  return {
    markdown: own.map((node) => markdownOf(node, source)).join('\n'),
    text: prose.map(wordsOf).join(' ').trim(),
    quotes: nodes.flatMap((node) => (node.type === 'inlineCode' ? wordsOf(node) : [])),
    links: nodes.flatMap((node) =>
      node.type === 'link' ? { text: wordsOf(node), url: node.url } : [],
    ),
    blocks: nodes.flatMap((node) =>
      node.type === 'code' ? { language: node.lang?.toLowerCase() ?? '', code: node.value } : [],
    ),
    isTask,
    children: content.flatMap((node) => (node.type === 'list' ? itemsOf(node, source) : [])),
  };
}

function hasBox(node: Nodes): boolean {
  return node.type === 'listItem' && typeof node.checked === 'boolean';
}

function itemsOf(list: List, source: string): Item[] {
  return list.children.map((item) => itemOf(item.children, hasBox(item), source));
}

/** The document's blocks, out of their quotes. Code right after a list joins its last item. */
function blocksOf(parent: { children: Nodes[] }): Nodes[] {
  const blocks: Nodes[] = [];
  for (const node of parent.children) {
    const last = blocks.at(-1);
    if (node.type === 'blockquote') blocks.push(...blocksOf(node));
    else if (node.type === 'code' && last?.type === 'list')
      last.children.at(-1)?.children.push(node);
    else blocks.push(node);
  }
  return blocks;
}

/** Bullets ahead of a list's first box, such as prerequisites, are one item under their `label`. */
function withAside(items: Item[], label: string): Item[] {
  const firstBox = items.findIndex((item) => flatten(item).some(({ isTask }) => isTask));
  const children = firstBox < 0 ? items : items.slice(0, firstBox);
  if (children.length === 0) return items;
  const aside = { ...itemOf([], false, ''), markdown: label, text: label, children };
  return [aside, ...items.slice(children.length)];
}

/** The outermost items of a Markdown checklist. */
export function parseChecklist(text: string, path: string): Item[] {
  // Text pasted from a web page can be indented with no-break spaces.
  const lines = text.replaceAll('\u00A0', ' ').split(/\r\n?|\n/);
  refuseExtremes(lines, path);
  const source = lines.join('\n');
  const root = fromMarkdown(source, {
    extensions: [gfm(), frontmatter()],
    mdastExtensions: [gfmFromMarkdown(), frontmatterFromMarkdown()],
  });
  const hasBoxes = descendants(root).some(hasBox);
  const blocks = blocksOf(root);

  const items = blocks.flatMap((block, index) => {
    if (block.type !== 'list') return [];
    const own = itemsOf(block, source);
    const before = blocks[index - 1];
    const isIntroduced = before?.type === 'paragraph' || before?.type === 'heading';
    return hasBoxes && isIntroduced ? withAside(own, wordsOf(before)) : own;
  });
  const written = items.filter((item) => item.markdown || item.children.length > 0);
  if (written.length > 0) return written;
  throw new InputError(
    `${path} holds no list.`,
    'Give a Markdown file with a line for each task, such as "- [ ] Update kubectl".',
  );
}

/** An item and all below it, in the order of the page. */
export function flatten(item: Item): Item[] {
  return [item, ...item.children.flatMap(flatten)];
}
