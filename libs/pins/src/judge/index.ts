import type { Catalog } from '@refit/catalog';
import type { Unsure } from '@refit/model';
import { findLists, minorsOf, type List } from '../lists';
import type { Mention } from '../mentions';
import { isGoMod } from '../paths';
import { hasPatch, plainVersion } from '../spelling';
import { kindOf, providerOf } from './kinds';
import { judgeMention } from './mention';
import { judgeModule, minorOfModule } from './modules';
import { toolOf, type Companion } from './tools';
import { directiveAt, type UserRules } from './user';
import type { Pin, Verdict } from './verdict';

export interface Judgement {
  pins: Pin[];
  lists: List[];
  companions: Companion[];
  unsure: Unsure[];
}

type Candidate = Pin & Pick<Verdict, 'standing'>;

/** A list of more minors than this is a table of every release, which only gains rows. */
const MAX_ROWS = 8;

function verdictOn(mention: Mention, catalog: Catalog, user: UserRules): Verdict | undefined {
  const isModule = isGoMod(mention.path) || mention.token.major !== 1;
  const own = isModule ? judgeModule(mention, catalog) : judgeMention(mention);
  const marked = mention.token.major <= 1 ? user.judge(mention) : undefined;
  if (marked) return { ...marked, subject: own?.subject ?? marked.subject };
  const isInPath = new RegExp(String.raw`(?<!\d)1[._-]${mention.token.minor}(?!\d)`).test(
    mention.path,
  );
  if (own?.standing !== 'pin' || !isInPath) return own;
  return { ...own, standing: 'unsure', reason: 'its file is named for this version' };
}

function candidateOf(mention: Mention, catalog: Catalog, user: UserRules): Candidate[] {
  const verdict = verdictOn(mention, catalog, user);
  if (!verdict) return [];
  const { subject } = verdict;
  const minor = subject === 'module' ? minorOfModule(mention, catalog) : mention.token.minor;
  if (minor === undefined) return [];
  const kind = verdict.kind ?? kindOf(mention.path, subject);
  return [{ ...mention, ...verdict, minor, kind, provider: providerOf(mention, subject) }];
}

/** The minors that the repository is on, by its firmest evidence. */
function currentMinors(candidates: Candidate[]): Set<number> {
  const sure = candidates.filter(
    ({ standing, subject }) => standing === 'pin' && subject !== 'doc-link',
  );
  const likely = candidates
    .filter(({ standing }) => standing === 'if-current')
    .map(({ minor }) => minor);
  const minors = sure.map(({ minor }) => minor);
  const newest = Math.max(...(sure.length > 0 ? minors : likely));
  const onlyModules = sure.every(({ subject }) => subject === 'module');
  return new Set([
    newest,
    ...(onlyModules ? [newest - 1] : []),
    ...minors.filter((minor) => minor > newest - 5),
  ]);
}

/** Settles each verdict that depends on what the rest of the repository says. */
function settle(candidates: Candidate[], current: Set<number>): Set<Candidate> {
  const pins = new Set(
    candidates.filter(
      ({ standing, minor }) =>
        standing === 'pin' || (standing === 'if-current' && current.has(minor)),
    ),
  );
  const lists = findLists(candidates.filter(({ standing }) => standing !== 'unsure'));
  for (const { members } of lists) {
    const newest = Math.max(...minorsOf(members));
    const likely = members.filter(({ standing }) => standing === 'if-current');
    for (const member of likely)
      pins[current.has(newest) || current.has(newest - 1) ? 'add' : 'delete'](member);
  }
  const windows = new Set(
    lists
      .filter(({ members }) => members.every((member) => pins.has(member)))
      .map(({ members }) => minorsOf(members).join()),
  );
  for (const { members } of lists) {
    const minors = minorsOf(members);
    if (minors.length > 2 && windows.has(minors.join()))
      members.forEach((member) => pins.add(member));
  }
  const patches = new Set(
    [...pins]
      .filter(({ token }) => hasPatch(token))
      .map(({ path, token }) => path + plainVersion(token)),
  );
  for (const candidate of candidates) {
    const { standing, path, token } = candidate;
    if (standing === 'if-same' && patches.has(path + plainVersion(token))) pins.add(candidate);
  }
  return pins;
}

function doubtAbout(
  { standing, reason, minor, role, token }: Candidate,
  current: Set<number>,
): string | undefined {
  if (standing === 'if-current') {
    return role === 'prose' && minor < Math.min(...current) - 2
      ? undefined
      : `${reason}, but no other pin is on 1.${minor}`;
  }
  if (standing === 'unsure') return role === 'value' || current.has(minor) ? reason : undefined;
  const isPlain = standing === 'if-window' && current.has(minor) && token.separator === '.';
  return isPlain ? 'the same minor as the pins, but nothing says whose version it is' : undefined;
}

/** Decides which mentions are pins. It knows no format: only what the readers report. */
export function judge(mentions: Mention[], catalog: Catalog, user: UserRules): Judgement {
  const heeded = mentions.filter(({ lines, line }) => directiveAt(lines, line) !== 'ignore');
  const companions = heeded.flatMap((mention) => {
    const tool = toolOf(mention);
    return tool ? [{ ...mention, tool }] : [];
  });
  const candidates = heeded
    .filter((mention) => !toolOf(mention))
    .flatMap((mention) => candidateOf(mention, catalog, user));
  const current = currentMinors(candidates);
  const settled = settle(candidates, current);

  const unsure: Unsure[] = candidates.flatMap((candidate) => {
    const reason = settled.has(candidate) ? undefined : doubtAbout(candidate, current);
    return reason ? [{ path: candidate.path, line: candidate.line, reason }] : [];
  });
  const lists: List[] = [];
  for (const list of findLists(candidates.filter((candidate) => settled.has(candidate)))) {
    const [first] = list.members;
    if (first && !list.isInline && minorsOf(list.members).length > MAX_ROWS) {
      list.members.forEach((member) => settled.delete(member));
      unsure.push({
        path: first.path,
        line: first.line,
        reason: 'a table of many releases, which may need a new row',
      });
    } else {
      lists.push(list);
    }
  }
  return {
    pins: candidates.filter((candidate) => settled.has(candidate)),
    lists,
    companions,
    unsure,
  };
}
