import { convertText, type Finding, type Target } from '@refit/apis';
import { compareMinors } from '@refit/model';
import type { ReleaseRecord } from './record';

/** One YAML document of a release's manifest or of a hook. */
export interface DocumentChange {
  /** The template that it came from. */
  source: string;
  hook: boolean;
  before: string;
  /** Empty for a document that is dropped. */
  after: string;
  /** Such as `Ingress web: networking.k8s.io/v1beta1 -> networking.k8s.io/v1`. */
  summaries: string[];
  left: Finding[];
  warnings: Finding[];
}

const BEFORE_SEPARATOR = /^(?=---(?:\s|$))/m;
const SOURCE_COMMENT = /^# Source: (.*\S)/m;
const LIST_ITEMS = /^items\s*:/m;
const POD_SECURITY_POLICY_REMOVAL = '1.25';

/** The object is gone with its API, but Helm fails for as long as the release names it. */
function isObsolete(document: string, [only, ...more]: Finding[], { to }: Target): boolean {
  const isAlone = more.length === 0 && !LIST_ITEMS.test(document);
  const isRemoved = compareMinors(to, POD_SECURITY_POLICY_REMOVAL) >= 0;
  return only?.kind === 'PodSecurityPolicy' && isAlone && isRemoved;
}

function convertDocument(
  before: string,
  source: string,
  title: string,
  target: Target,
): Omit<DocumentChange, 'hook'> {
  const path = `${title}, ${source}`;
  const { text, converted, left, warnings } = convertText(before, { ...target, path });
  if (isObsolete(before, left, target)) {
    const summaries = [`PodSecurityPolicy ${left[0]?.name}: dropped, as it has no successor`];
    return { source, before, after: '', summaries, left: [], warnings: [] };
  }
  const summaries = converted.map(({ kind, name, from, to }) =>
    from === to ? `${kind} ${name}: a reference moves` : `${kind} ${name}: ${from} -> ${to}`,
  );
  return { source, before, after: text, summaries, left, warnings };
}

/** Converts the manifest and the hooks of `record` in place. `title` names it in errors. */
export function convertRecord(
  record: ReleaseRecord,
  title: string,
  target: Target,
): DocumentChange[] {
  const changes: DocumentChange[] = [];
  function convert(manifest: string, hookPath?: string): string {
    const documents = manifest.split(BEFORE_SEPARATOR).map((text) => {
      const source = hookPath ?? SOURCE_COMMENT.exec(text)?.[1] ?? 'manifest';
      const change = convertDocument(text, source, title, target);
      const { summaries, left, warnings } = change;
      if (summaries.length + left.length + warnings.length > 0) {
        changes.push({ ...change, hook: hookPath !== undefined });
      }
      return change.after;
    });
    return documents.join('');
  }

  if (record.manifest) record.manifest = convert(record.manifest);
  const hooks = record.hooks?.filter((hook) => {
    if (!hook.manifest) return true;
    hook.manifest = convert(hook.manifest, hook.path ?? 'hook');
    return hook.manifest !== '';
  });
  if (hooks) record.hooks = hooks;
  return changes;
}
