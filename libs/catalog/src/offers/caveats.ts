import { minorsOf, releaseOf, type Catalog } from '../catalog';
import { daysBetween, today } from '../days';
import { listed, titlesOf, type Offer } from './offer';

/** For this long after a check, a provider's calendar passes without a remark. */
const CURRENT_DAYS = 14;

/** Sentences on where the catalog falls short for `date`, for the offers that came from it. */
export function caveatsOf(catalog: Catalog, allOffers: Offer[], date: string): string[] {
  const offers = allOffers.filter(({ fromCatalog }) => fromCatalog);
  function uncheckedOn(day: string): Offer[] {
    return offers.filter(
      ({ provider }) => daysBetween(catalog.checked[provider], day) > CURRENT_DAYS,
    );
  }

  const notes = offers
    .filter(({ gaps }) => gaps.length > 0)
    .map((it) => `The catalog has no data on ${titlesOf([it])} ${listed(it.gaps)} for ${date}.`);

  const [oldest = ''] = minorsOf(catalog);
  if (offers.length > 0 && date < (releaseOf(catalog, oldest).endOfLife ?? '')) {
    notes.push(`The catalog has no data on minors before ${oldest}.`);
  }

  const ends = uncheckedOn(date).map(
    (it) => `${catalog.checked[it.provider]} for ${titlesOf([it])}`,
  );
  if (ends.length > 0) {
    const remedy = uncheckedOn(today()).length > 0 ? ' Run `refit catalog update`.' : '';
    notes.push(`The catalog has no data, only schedules, after ${listed(ends)}.${remedy}`);
  }
  return notes;
}
