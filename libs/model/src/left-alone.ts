const VENDORED =
  /(?:^|\/)(?:_?vendor|node_modules|third[_-]?party|Godeps|\.terraform|\.yarn|site-packages)\//i;
const DIRECTIVE = /refit:\s*(ignore|pin)\b/i;
const WHOLE_LINE_COMMENT = /^\s*(?:#|\/\/|<!--|\/\*|\{\{-? *\/\*|;|-- |\.\. )/;

/** Whether a file is a copy of other people's code. */
export function isVendored(path: string): boolean {
  return VENDORED.test(path);
}

export function isComment(line: string): boolean {
  return WHOLE_LINE_COMMENT.test(line);
}

/** What a `refit:` comment says of a line: one on the line itself, or alone on the line above. */
export function directiveOf(line: string, above = ''): string | undefined {
  const comment = isComment(above) ? above : '';
  return (DIRECTIVE.exec(line) ?? DIRECTIVE.exec(comment))?.[1]?.toLowerCase();
}
