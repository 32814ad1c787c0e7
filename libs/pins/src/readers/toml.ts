import { ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import type { Document, Reading, Setting } from './reader';
import { readScript } from './script';

type Node = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;

function childrenOf(node: Node): Node[] {
  if (node.type === 'TOMLKeyValue') return [node.value];
  if (node.type === 'TOMLArray') return node.elements;
  return node.type === 'TOMLValue' ? [] : node.body;
}

function descend(node: Node, offset: number, outer: string[]): Setting {
  const keys =
    'key' in node ? node.key.keys.map((key) => ('name' in key ? key.name : key.value)) : [];
  const names = [...keys.reverse(), ...outer];
  const child = childrenOf(node).find(({ range: [start, end] }) => start <= offset && offset < end);
  if (child) return descend(child, offset, names);
  const isDependency = names.some((name) => /dependencies$|^package$|^project$/.test(name));
  const isNumber = node.type === 'TOMLValue' && node.kind === 'float';
  return { role: isDependency ? 'dependency' : 'value', names, isNumber };
}

/** TOML: a value is known by its key and its table. */
export function readToml(document: Document): Reading {
  try {
    const [root] = parseTOML(document.lines.text).body;
    return { settingAt: (offset) => descend(root, offset, []) };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { ...readScript(document), brokenAt: error.lineNumber };
  }
}
