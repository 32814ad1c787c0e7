import type { Catalog, KindImage } from '@refit/catalog';
import type { Move } from '@refit/model';
import type { Companion } from '../judge/tools';
import type { Pin } from '../judge/verdict';
import { isPage } from '../paths';
import { compareVersions, hasPatch, plainVersion, respell } from '../spelling';
import { attachedTo } from './attached';
import { moveOf, type Value } from './move';

export interface KindChoice {
  /** The node image for a pin at `minor`. Undefined where the pin does not name one. */
  imageFor(pin: Pin, minor: number): Value | undefined;
  /** Whether the kind release that runs this pin changes, and its digests with it. */
  isRenewed(pin: Pin): boolean;
  /** The kind releases that have to move for these images. */
  moves: Move[];
}

const RUNS_KIND =
  /kindest\/node|\bkind\W{0,2} create cluster|kind-action|setup-kind|\bkind[-_]e2e|KIND_|: kind$/m;

function imagesOf(catalog: Catalog, minor: number): KindImage[] {
  return catalog.releases[`1.${minor}`]?.kind ?? [];
}

function releaseOfDigest({ token, minor }: Pin, catalog: Catalog): string | undefined {
  return imagesOf(catalog, minor).find(({ digest }) => digest === token.digest)?.kind;
}

function isNodeImage(pin: Pin, catalog: Catalog): boolean {
  return (
    hasPatch(pin.token) &&
    (pin.subject === 'kind-image' || releaseOfDigest(pin, catalog) !== undefined)
  );
}

/** A plain version in a file that runs kind most likely ends up as an image's tag. */
function mayBeNodeImage({ subject, provider, token, lines }: Pin): boolean {
  return subject === 'kubernetes' && !provider && hasPatch(token) && RUNS_KIND.test(lines.text);
}

/** The oldest release from `pinned` on that has the newest of `minors`, and most of the others. */
function releaseFor(pinned: string, minors: number[], catalog: Catalog): string {
  function coverage(release: string): number {
    return minors.filter((minor) => imagesOf(catalog, minor).some(({ kind }) => kind === release))
      .length;
  }
  const releases = imagesOf(catalog, Math.max(...minors))
    .map(({ kind }) => kind)
    .filter((kind) => compareVersions(kind, pinned) >= 0);
  return releases.sort((a, b) => coverage(b) - coverage(a) || compareVersions(a, b))[0] ?? pinned;
}

/** Chooses node images together with the kind release that they were built for. */
export function chooseKind(
  targets: Map<Pin, number>,
  companions: Companion[],
  catalog: Catalog,
): KindChoice {
  const releases = companions.filter(({ tool }) => tool === 'kind');

  /** The releases in the pin's own file, else all. */
  function releasesOf(pin: Pin): Companion[] {
    const own = releases.filter(({ path }) => path === pin.path);
    return own.length > 0 ? own : releases;
  }

  const runsKind =
    releases.length > 0 || [...targets.keys()].some((pin) => isNodeImage(pin, catalog));

  /** A patch that kind publishes, in a repository that runs kind, stays one that it publishes. */
  function followsKind({ subject, provider, token, minor }: Pin): boolean {
    const isPublished = imagesOf(catalog, minor).some(
      ({ version }) => version === plainVersion(token),
    );
    return runsKind && subject === 'kubernetes' && !provider && isPublished;
  }

  const moving = [...targets].filter(
    ([pin, minor]) =>
      minor > pin.minor && !isPage(pin.path) && (isNodeImage(pin, catalog) || mayBeNodeImage(pin)),
  );
  const chosen = new Map<Companion, string>();
  const moves: Move[] = [];
  for (const release of releases) {
    const served = moving.filter(([pin]) => releasesOf(pin).includes(release));
    const pinned = `v${plainVersion(release.token)}`;
    const [first] = served;
    const next =
      first && !attachedTo(release)
        ? releaseFor(
            pinned,
            served.map(([, minor]) => minor),
            catalog,
          )
        : pinned;
    chosen.set(release, next);
    if (first && next !== pinned) {
      const to = respell({ ...release.token, suffix: '' }, next);
      const kind = release.path.endsWith('go.mod') ? 'client-go' : first[0].kind;
      moves.push(
        moveOf(release, { kind, to, reason: `kind ${pinned} has no image for the new version` }),
      );
    }
  }

  function releaseOf(pin: Pin): string | undefined {
    return releasesOf(pin)
      .flatMap((release) => chosen.get(release) ?? [])
      .sort(compareVersions)
      .at(-1);
  }

  function imageFor(pin: Pin, minor: number): Value | undefined {
    const isSure = isNodeImage(pin, catalog);
    if (!isSure && !mayBeNodeImage(pin) && !followsKind(pin)) return undefined;
    const images = imagesOf(catalog, minor).filter(({ digest }) => digest ?? !pin.token.digest);
    const pinned = releaseOf(pin);
    const exact = images.find(({ kind }) => kind === pinned);
    // Without a pinned release, an old digest shows which one is in use.
    const known = pinned ?? releaseOfDigest(pin, catalog);
    const next = known && images.findLast(({ kind }) => compareVersions(kind, known) >= 0);
    const image = exact ?? (next || images[0]);
    if (!image)
      return isSure ? { left: `the catalog knows no kind image for 1.${minor}` } : undefined;
    const text = respell(pin.token, image.version, image.digest ?? undefined);
    if (!pinned || exact || !(isSure || mayBeNodeImage(pin))) return { text };
    if (releasesOf(pin).some(attachedTo))
      return {
        left: `kind ${pinned} has no image for 1.${minor}, and a checksum holds kind there; change all three`,
      };
    return { text, unverified: `this image was built for kind ${image.kind}, not ${pinned}` };
  }

  function isRenewed(pin: Pin): boolean {
    return (
      releasesOf(pin).some(
        (release) => chosen.get(release) !== `v${plainVersion(release.token)}`,
      ) &&
      (isNodeImage(pin, catalog) || mayBeNodeImage(pin))
    );
  }
  return { imageFor, isRenewed, moves };
}
