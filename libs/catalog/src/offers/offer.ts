import { compareMinors, type Minor, type Provider } from '@refit/model';
import { CLOUDS, type Offering, type Stage } from '../providers';

/** What one provider offers on one day. */
export interface Offer {
  provider: Provider;
  /** Who says so: the catalog and its age, a file, or a command. */
  source: string;
  offerings: Offering[];
  /** Whether the offer is worked out from the catalog's dates. */
  fromCatalog?: boolean;
  /** The minors on which the catalog has no data for that day. */
  gaps: Minor[];
}

const BEST_FIRST: Stage[] = ['ga', 'preview', 'extended'];

/** Where a minor is listed several times, as with one patch in preview, its best stage counts. */
export function offeringOf(offer: Offer, minor: Minor): Offering | undefined {
  return offer.offerings
    .filter((offering) => offering.minor === minor)
    .sort((a, b) => BEST_FIRST.indexOf(a.stage) - BEST_FIRST.indexOf(b.stage))[0];
}

/** The minors in any of `stages`, newest first. */
export function minorsAt(offer: Offer, ...stages: Stage[]): Minor[] {
  const matching = offer.offerings.filter(({ stage }) => stages.includes(stage));
  return newestFirst(matching.map(({ minor }) => minor));
}

export function newestFirst(minors: Minor[]): Minor[] {
  return [...new Set(minors)].sort((a, b) => compareMinors(b, a));
}

export function listed(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

/** "GKE, EKS and AKS". */
export function titlesOf(offers: { provider: Provider }[]): string {
  return listed(offers.map(({ provider }) => CLOUDS[provider].title));
}
