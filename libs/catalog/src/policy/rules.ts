import {
  compareMinors,
  InputError,
  plural,
  shiftMinor,
  type Minor,
  type PolicyRule,
  type PolicySettings,
  type Verdict,
} from '@refit/model';
import { listed, minorsAt, newestFirst, titlesOf, type Offer } from '../offers/offer';
import { CLOUDS } from '../providers';

export type Decision = Pick<Verdict, 'target' | 'window' | 'ceilings' | 'heldBackBy' | 'sentence'>;

function offered(offer: Offer): Minor[] {
  return minorsAt(offer, 'ga', 'preview');
}

function notGeneralOn(offers: Offer[], minor: Minor): Offer[] {
  return offers.filter((offer) => !minorsAt(offer, 'ga').includes(minor));
}

function newestGeneral(offers: Offer[]): Verdict['ceilings'] {
  return Object.fromEntries(offers.map((offer) => [offer.provider, minorsAt(offer, 'ga')[0]]));
}

function noTarget(offers: Offer[], why: string, blocking: Offer[] = []): Decision {
  return {
    ceilings: newestGeneral(offers),
    heldBackBy: blocking.map(({ provider }) => provider),
    sentence: `No version suits ${titlesOf(offers)}: ${why}.`,
  };
}

function lessOffset(offset: number): string {
  return offset === 0 ? '' : `, less ${plural(offset, 'minor')}`;
}

function notOfferedBy(offers: Offer[], minor: Minor): Offer[] {
  return offers.filter((offer) => !offered(offer).includes(minor));
}

/** Who keeps the target from rising. Nobody is late with a minor that nobody has. */
function holdUps(offers: Offer[], target: Minor, awaited: Minor | undefined): [Offer[], string] {
  const next = shiftMinor(target, 1);
  const somewhere = offers.flatMap(offered);
  const lacking = awaited && somewhere.includes(awaited) ? notOfferedBy(offers, awaited) : [];
  const slow = somewhere.includes(next) ? notGeneralOn(offers, next) : [];
  const reasons: string[] = [];
  if (lacking.length > 0) reasons.push(`${awaited} is not offered by ${titlesOf(lacking)}`);
  if (slow.length > 0) reasons.push(`${next} is not generally available on ${titlesOf(slow)}`);
  return [
    offers.filter((offer) => lacking.includes(offer) || slow.includes(offer)),
    reasons.length > 0 ? ` It is held back because ${reasons.join(', and ')}.` : '',
  ];
}

/** From the newest minor that `quorum` providers offer, down to one that is general on all. */
function byQuorum(offers: Offer[], quorum: number, offset = 1): Decision {
  const who = quorum === offers.length ? 'every provider offers' : 'most providers offer';
  const minors = newestFirst(offers.flatMap(offered));
  const newest = minors.find((it) => offers.length - notOfferedBy(offers, it).length >= quorum);
  if (!newest) return noTarget(offers, `there is no minor that ${who}`);

  const start = shiftMinor(newest, -offset);
  const general = minors.filter((minor) => notGeneralOn(offers, minor).length === 0);
  const target = general.find((minor) => compareMinors(minor, start) <= 0);
  const basis = `the newest minor that ${who} is ${newest}`;
  if (!target) {
    const hint = general[0] ? `; a smaller offset would allow ${general.at(-1)}` : '';
    const why = `${basis}, and none from ${start} down is generally available on all${hint}`;
    return noTarget(offers, why, notGeneralOn(offers, start));
  }

  const awaited = target === start ? shiftMinor(newest, 1) : undefined;
  const [holders, why] = holdUps(offers, target, awaited);
  const distance = compareMinors(newest, target);
  const choice = distance === 0 ? 'it' : `${target}, ${distance} lower,`;
  return {
    target,
    ceilings: newestGeneral(offers),
    heldBackBy: holders.map(({ provider }) => provider),
    sentence: `Be on ${target}: ${basis}, and ${choice} is generally available on all.${why}`,
  };
}

function inChannel(offer: Offer, channel: PolicySettings['follow']['channel']): Minor[] {
  if (channel === 'preview' || channel === 'rapid') return offered(offer);
  if (channel !== 'stable') return minorsAt(offer, 'ga');
  const stable = offer.offerings.filter(({ stableChannel }) => stableChannel);
  if (stable.length > 0) return newestFirst(stable.map(({ minor }) => minor));
  throw new InputError(
    `Only gcloud knows what is in GKE's Stable channel, and the source here is: ${offer.source}.`,
    'Give a region for gke or the saved output of gcloud, or follow the channel regular.',
  );
}

function byChannel(offers: Offer[], { follow, size, offset = 0 }: PolicySettings): Decision {
  const leader = offers.find(({ provider }) => provider === follow.provider);
  const channel = `${CLOUDS[follow.provider].title}'s ${follow.channel} channel`;
  const [newest] = leader ? inChannel(leader, follow.channel) : [];
  if (!leader || !newest) return noTarget(offers, `no minor is known to be in ${channel}`);

  const target = shiftMinor(newest, -offset);
  const window = Array.from({ length: size }, (_, index) => shiftMinor(target, index + 1 - size));
  const next = shiftMinor(newest, 1);
  const overtaken = offers.some((offer) => offered(offer).includes(next));
  const behind = notGeneralOn(offers, target).filter((offer) => offer !== leader);
  const lag = ` ${target} is not generally available on ${titlesOf(behind)}.`;
  return {
    target,
    window,
    ceilings: { ...newestGeneral(offers), [leader.provider]: newest },
    heldBackBy: overtaken ? [leader.provider] : [],
    sentence:
      `Support ${listed(window)}: the window ends at the newest minor in ${channel}, ` +
      `${newest}${lessOffset(offset)}.${behind.length > 0 ? lag : ''}`,
  };
}

function byProvider(offers: Offer[], { offset = 0 }: PolicySettings): Decision {
  const choices = offers.map((offer) => {
    const general = minorsAt(offer, 'ga');
    const minor = general.find((it) => compareMinors(general[0] ?? it, it) >= offset);
    return { offer, minor };
  });
  const lacking = choices.filter(({ minor }) => !minor).map(({ offer }) => offer);
  if (lacking.length > 0) {
    const why = `no generally available minor on ${titlesOf(lacking)} fits an offset of ${offset}`;
    return noTarget(offers, why, lacking);
  }
  const places = choices.map(({ offer, minor }) => `${minor} on ${titlesOf([offer])}`);
  return {
    target: newestFirst(choices.flatMap(({ minor }) => minor ?? []))[0],
    ceilings: Object.fromEntries(choices.map(({ offer, minor }) => [offer.provider, minor])),
    heldBackBy: [],
    sentence: `Be on ${listed(places)}: the newest that is generally available on each${lessOffset(offset)}.`,
  };
}

export const RULES: Record<PolicyRule, (offers: Offer[], settings: PolicySettings) => Decision> = {
  majority: (offers, { offset }) => byQuorum(offers, Math.floor(offers.length / 2) + 1, offset),
  all: (offers, { offset }) => byQuorum(offers, offers.length, offset),
  window: byChannel,
  'per-provider': byProvider,
};
