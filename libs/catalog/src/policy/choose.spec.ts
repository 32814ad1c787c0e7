import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_POLICY, minorNumber } from '@refit/model';
import { folder } from '@refit/testbed';
import fc from 'fast-check';
import { absorb } from '../absorb';
import { bundledCatalog } from '../store';
import { chooseTarget } from './choose';
import { describeDropOff } from './drop-offs';

function span(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => `1.${first + index}`);
}

function choose(providers, settings = {}, question = {}) {
  return chooseTarget({
    catalog: bundledCatalog,
    dir: folder({ 'providers.json': JSON.stringify(providers) }),
    settings: { ...DEFAULT_POLICY, files: ['providers.json'], ...settings },
    ...question,
  });
}

function chooseOn(date, question = {}) {
  return chooseTarget({ catalog: bundledCatalog, settings: DEFAULT_POLICY, date, ...question });
}

const EKS_TRAILS = {
  eks: { stable: span(12, 15) },
  gke: { stable: span(14, 15), preview: ['1.16'] },
  aks: { stable: span(14, 16), preview: ['1.17'] },
};
const EKS_LEADS = {
  eks: { stable: span(16, 21) },
  gke: { stable: span(17, 20), preview: ['1.21'] },
  aks: { stable: span(18, 20), preview: ['1.21'] },
};
const AKS_LEADS = {
  gke: { stable: span(19, 21) },
  eks: { stable: span(19, 21) },
  aks: { stable: span(20, 23) },
};

describe('majority and all', () => {
  test.each([
    ['EKS trails', 'majority', '1.15', ['gke', 'eks'], EKS_TRAILS],
    ['EKS trails', 'all', '1.14', ['eks'], EKS_TRAILS],
    ['EKS leads', 'majority', '1.20', ['gke', 'aks'], EKS_LEADS],
    ['EKS leads', 'all', '1.20', ['gke', 'aks'], EKS_LEADS],
    ['AKS leads', 'majority', '1.20', ['gke', 'eks'], AKS_LEADS],
  ])('when %s, %s gives %s, held back by %j', async (_, rule, target, heldBackBy, providers) => {
    expect(await choose(providers, { rule })).toMatchObject({ target, heldBackBy });
  });

  test('go lower until the minor is generally available everywhere', async () => {
    const verdict = await choose({
      ...AKS_LEADS,
      gke: { stable: span(20, 23) },
      eks: { stable: ['1.20'] },
    });
    expect(verdict).toMatchObject({ target: '1.20', heldBackBy: ['eks'] });
    expect(verdict.sentence).toContain('1.21 is not generally available on EKS');
  });

  test('give no target when the providers share no minor', async () => {
    const verdict = await choose({ ...AKS_LEADS, eks: { stable: span(15, 17) } });
    expect(verdict.target).toBeUndefined();
    expect(verdict.sentence).toMatch(/^No version suits GKE, EKS and AKS/);
    expect(verdict.heldBackBy).toEqual(['eks']);
  });

  test('take the providers and the offset from the settings', async () => {
    expect((await choose(AKS_LEADS, { providers: ['aks'] })).target).toBe('1.22');
    expect((await choose(AKS_LEADS, { offset: 0 })).target).toBe('1.21');
    expect((await choose(AKS_LEADS, { offset: 2 })).sentence).toContain('would allow 1.20');
  });

  test('order 1.9 before 1.10', async () => {
    const all = { stable: ['1.10', '1.9', '1.8'] };
    expect((await choose({ gke: all, eks: all, aks: all })).target).toBe('1.9');
  });

  test('choose only what is general on all, and all never passes majority', async () => {
    const listing = fc
      .tuple(fc.integer({ min: 18, max: 21 }), fc.integer({ min: 1, max: 4 }), fc.boolean())
      .map(([first, length, preview]) => ({
        stable: span(first, first + length),
        preview: preview ? [`1.${first + length + 1}`] : [],
      }));
    const property = fc.asyncProperty(
      fc.record({ gke: listing, eks: listing, aks: listing }),
      async (providers) => {
        const majority = await choose(providers);
        const all = await choose(providers, { rule: 'all' });
        for (const target of [majority.target, all.target].filter(Boolean)) {
          for (const { stable } of Object.values(providers)) expect(stable).toContain(target);
        }
        if (all.target) {
          expect(minorNumber(majority.target)).toBeGreaterThanOrEqual(minorNumber(all.target));
        }
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

describe('the other rules', () => {
  test("a window ends at one provider's channel, and the others keep their ceilings", async () => {
    const follow = { provider: 'gke', channel: 'rapid' };
    expect(await choose(EKS_TRAILS, { rule: 'window', follow })).toMatchObject({
      target: '1.16',
      window: ['1.14', '1.15', '1.16'],
      ceilings: { gke: '1.16', eks: '1.15', aks: '1.16' },
    });
    expect((await choose(EKS_TRAILS, { rule: 'window', size: 2 })).window).toEqual([
      '1.14',
      '1.15',
    ]);
  });

  test("GKE's Stable channel is not guessed from other data", async () => {
    const follow = { provider: 'gke', channel: 'stable' };
    await expect(choose(EKS_TRAILS, { rule: 'window', follow })).rejects.toThrow('Only gcloud');
  });

  test('per-provider gives each its own version, and the rest the newest', async () => {
    expect(await choose(AKS_LEADS, { rule: 'per-provider', offset: 1 })).toMatchObject({
      target: '1.22',
      ceilings: { gke: '1.20', eks: '1.20', aks: '1.22' },
    });
  });
});

describe('a providers file', () => {
  test('names the providers in play', async () => {
    const verdict = await choose({ gke: EKS_TRAILS.gke, aks: EKS_TRAILS.aks });
    expect(verdict.target).toBe('1.15');
    expect(verdict.notes).toEqual(['EKS is left out, since the providers file does not name it.']);
  });

  test("can give end dates, which outrank the catalog's", async () => {
    const eks = { stable: span(19, 21), ends: { '1.19': '2022-01-11' } };
    const { dropOffs } = await choose({ eks }, {}, { date: '2022-01-01', present: '1.19' });
    expect(dropOffs.map(describeDropOff)).toEqual(['EKS drops 1.19 on 2022-01-11, in 10 days.']);
  });

  test('must lie in the repository that names it', async () => {
    const dir = folder();
    symlinkSync(join(folder({ file: JSON.stringify(AKS_LEADS) }), 'file'), join(dir, 'link'));
    await expect(choose({}, { files: ['link'] }, { dir })).rejects.toThrow(
      'outside the repository',
    );
  });
});

describe('the catalog', () => {
  test('answers for a past day, with the days to each drop-off', async () => {
    const verdict = await chooseOn('2025-06-10', { present: '1.30' });
    expect(verdict.target).toBe('1.32');
    expect(verdict.table.map((row) => row.slice(0, -1))).toEqual([
      ['Provider', '1.30', '1.31', '1.32', '1.33'],
      ['GKE', 'GA', 'GA', 'GA', 'GA'],
      ['EKS', 'GA', 'GA', 'GA', 'GA'],
      ['AKS', 'GA', 'GA', 'GA', 'preview'],
    ]);
    expect(verdict.dropOffs.map(({ provider, days }) => [provider, days])).toEqual([
      ['eks', 43],
      ['aks', 73],
      ['gke', 112],
    ]);
    expect(verdict.notes).toEqual([]);
  });

  test('says which provider it has no data on', async () => {
    const verdict = await chooseOn('2020-04-01');
    expect(verdict.sentence).toContain('This leaves out GKE');
    expect(verdict.notes[0]).toMatch(/no data on GKE 1\.12, .* for 2020-04-01/);
  });

  test.each([
    ['2015-01-01', 'no data on minors before 1.12'],
    ['2090-01-01', 'no data, only schedules, after'],
  ])('gives no target for %s, and says why', async (date, note) => {
    const verdict = await chooseOn(date);
    expect(verdict.target).toBeUndefined();
    expect(verdict.notes.join()).toContain(note);
  });

  test('trusts a predicted arrival only until a check does not find it', async () => {
    const catalog = structuredClone(bundledCatalog);
    const blank = { preview: null, ga: null, end: null, extendedEnd: null };
    const newest = Object.keys(catalog.releases).at(-1);
    catalog.releases[newest].providers.aks = { ...blank, approximate: { ga: '2089-Q4' } };
    const settings = { ...DEFAULT_POLICY, providers: ['aks'] };
    async function ceiling(date, known = catalog) {
      return (await chooseOn(date, { catalog: known, settings })).ceilings.aks;
    }
    const checked = absorb(catalog, { checked: { aks: '2090-01-01' }, releases: {} });

    expect(await ceiling('2089-12-30')).toBeUndefined();
    expect(await ceiling('2090-01-01')).toBe(newest);
    expect(await ceiling('2090-01-01', checked)).toBeUndefined();
  });

  test('refuses a day that does not exist', async () => {
    await expect(chooseOn('2025-02-30')).rejects.toThrow('"2025-02-30" is not a date');
  });
});
