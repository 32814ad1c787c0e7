import { InputError, type PolicySettings, type Provider } from '@refit/model';
import type { Catalog } from '../catalog';
import { today } from '../days';
import { CLOUDS } from '../providers';
import { offerFromCatalog } from './calendar';
import { caveatsOf } from './caveats';
import { readRepositoryStatement, readStatement } from './files';
import { askProvider } from './live';
import { titlesOf, type Offer } from './offer';
import type { Statement } from './parse';

export interface Inquiry {
  catalog: Catalog;
  settings: PolicySettings;
  date: string;
  /** The repository in which `settings.files` lie. The current folder unless given. */
  dir?: string;
  /** Paths to read in place of `settings.files`. */
  providerFiles?: string[];
}

interface Gathered {
  offers: Offer[];
  notes: string[];
}

function readStatements({ settings, dir = '.', providerFiles }: Inquiry): Promise<Statement[]> {
  return Promise.all(
    providerFiles?.length
      ? providerFiles.map((path) => readStatement(path))
      : settings.files.map((file) => readRepositoryStatement(dir, file)),
  );
}

async function gatherOne(inquiry: Inquiry, provider: Provider, stated?: Offer): Promise<Gathered> {
  const { catalog, settings, date } = inquiry;
  if (stated) return { offers: [stated], notes: [] };
  const offers = [offerFromCatalog(catalog, provider, date)];
  const region = settings.regions[provider];
  // A command line knows only today.
  if (!region || date !== today()) return { offers, notes: [] };
  const answer = await askProvider(provider, region);
  if (typeof answer !== 'string') return { offers: [answer], notes: [] };
  return { offers, notes: [`${answer}, so the catalog answers for ${titlesOf(offers)}.`] };
}

/** Each provider's offer: from the last file that has it, else its command line, else the catalog. */
export async function gatherOffers(inquiry: Inquiry): Promise<Gathered> {
  const { providers, regions } = inquiry.settings;
  const statements = await readStatements(inquiry);
  const stated = new Map(statements.flatMap((it) => it.offers).map((it) => [it.provider, it]));
  const closed = statements.some(({ namesProviders }) => namesProviders);
  const wanted = [...new Set(providers)];
  const inPlay = wanted.filter((name) => !closed || stated.has(name) || regions[name]);
  if (inPlay.length === 0) {
    throw new InputError(
      `The providers file names none of ${wanted.join(', ')}.`,
      'Add one to it, or change policy.providers in refit.yaml.',
    );
  }

  const parts = await Promise.all(inPlay.map((name) => gatherOne(inquiry, name, stated.get(name))));
  const leftOut = wanted
    .filter((name) => !inPlay.includes(name))
    .map((name) => `${CLOUDS[name].title} is left out, since the providers file does not name it.`);
  const offers = parts.flatMap((part) => part.offers);
  const caveats = caveatsOf(inquiry.catalog, offers, inquiry.date);
  return { offers, notes: [...leftOut, ...parts.flatMap(({ notes }) => notes), ...caveats] };
}
