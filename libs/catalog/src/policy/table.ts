import type { Minor } from '@refit/model';
import { minorsAt, newestFirst, offeringOf, type Offer } from '../offers/offer';
import { CLOUDS } from '../providers';

function cell(offer: Offer, minor: Minor): string {
  const offering = offeringOf(offer, minor);
  if (!offering) return offer.gaps.includes(minor) ? 'no data' : '-';
  const names = { ga: 'GA', preview: CLOUDS[offer.provider].previewName, extended: 'extended' };
  return names[offering.stage] + (offering.approximate ? ' (approx.)' : '');
}

/** A row for each provider, and a column for each minor that is offered or in use. */
export function offerTable(offers: Offer[], present: Minor | undefined): string[][] {
  const shown = offers.flatMap((offer) => [...minorsAt(offer, 'ga', 'preview'), ...offer.gaps]);
  const minors = newestFirst(present ? [...shown, present] : shown).reverse();
  return [
    ['Provider', ...minors, 'Source'],
    ...offers.map((offer) => [
      CLOUDS[offer.provider].title,
      ...minors.map((minor) => cell(offer, minor)),
      offer.source,
    ]),
  ];
}
