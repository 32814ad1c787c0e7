import { readFileSync } from 'node:fs';
import { compareMinors } from '@refit/model';
import { startCluster, until } from '@refit/testbed';
import { parseAllDocuments } from 'yaml';
import { LINEAGES } from './removed';
import { serves } from './target';
import { convertText } from './text';

const OLD = readFileSync(new URL('fixtures/old-apis.yaml', import.meta.url), 'utf8');
const OTHER = readFileSync(new URL('fixtures/other-apis.yaml', import.meta.url), 'utf8');

function objectsIn(text) {
  return parseAllDocuments(text).map((document) => document.toJS());
}

let cluster;
beforeAll(async () => {
  cluster = await startCluster('1.21');
});
afterAll(() => cluster.stop());

async function collectionOf({ apiVersion, kind }) {
  const { resources } = JSON.parse((await cluster.request('GET', `/apis/${apiVersion}`)).body);
  const { name, namespaced } = resources.find((one) => one.kind === kind);
  return `/apis/${apiVersion}${namespaced ? '/namespaces/default' : ''}/${name}`;
}

async function create(object, query = '') {
  const reply = await cluster.request('POST', (await collectionOf(object)) + query, object);
  const body = JSON.parse(reply.body);
  expect(body.message).toBeUndefined();
  return body;
}

/** The listed APIs about which the server and the list disagree. Alphas and late betas are off by default. */
async function disagreements(minor) {
  const found = [];
  for (const { kinds, removed, successors } of LINEAGES) {
    for (const api of Object.keys({ ...removed, ...successors })) {
      const reply = await cluster.request('GET', `/apis/${api}`);
      const served =
        reply.status === 200 ? JSON.parse(reply.body).resources.map(({ kind }) => kind) : [];
      const isGone = api in removed && compareMinors(removed[api], minor) <= 0;
      if (!isGone && !(api in successors)) continue;
      found.push(
        ...kinds
          .filter((kind) => served.includes(kind) !== serves(minor, `${api}/${kind}`))
          .map((kind) => `${api}/${kind}`),
      );
    }
  }
  return found;
}

function meaningOf(object) {
  return { ...object, metadata: undefined, status: undefined };
}

test("a converted object equals the API server's own conversion, defaults included", async () => {
  const converted = objectsIn(convertText(OLD, { to: '1.25', servedBy: '1.21' }).text);
  for (const [i, old] of objectsIn(OLD).entries()) {
    expect(converted[i].apiVersion).not.toBe(old.apiVersion);
    const ours = await create(converted[i], '?dryRun=All');
    await create(old);
    const stored = await cluster.request('GET', `${await collectionOf(ours)}/${old.metadata.name}`);
    expect(meaningOf(ours)).toEqual(meaningOf(JSON.parse(stored.body)));
  }
});

test('the list agrees with 1.21 on what it serves', async () => {
  expect(await disagreements('1.21')).toEqual([]);
});

describe('on 1.34', () => {
  beforeAll(async () => {
    await cluster.stop();
    cluster = await startCluster('1.34');
  });

  test('the list agrees on what it serves', async () => {
    expect(await disagreements('1.34')).toEqual([]);
  });

  test('every converted object passes strict validation', async () => {
    const { text, converted, left } = convertText(`${OLD}---\n${OTHER}`, { to: '1.38' });
    expect(left).toEqual([]);
    expect(converted).toHaveLength(objectsIn(text).length);
    for (const object of objectsIn(text))
      await create(object, '?dryRun=All&fieldValidation=Strict');
  });

  test('a swap of apiVersion alone does not pass', async () => {
    const ingress = { ...objectsIn(OLD)[0], apiVersion: 'networking.k8s.io/v1' };
    const path = `${await collectionOf(ingress)}?dryRun=All&fieldValidation=Strict`;
    expect((await cluster.request('POST', path, ingress)).body).toContain('unknown field');
  });

  test('a converted definition still keeps unknown fields at every level', async () => {
    const objects = objectsIn(convertText(OTHER, { to: '1.34' }).text);
    await create(objects.find(({ kind }) => kind === 'CustomResourceDefinition'));
    const spec = { power: 'high', flag: 'red', ropes: [{ m: 9 }], crew: { mate: { age: 40 } } };
    const tug = {
      apiVersion: 'harbour.example.com/v1',
      kind: 'Tug',
      metadata: { name: 'a' },
      spec,
    };
    await until('the definition', () => collectionOf(tug));
    expect(await create({ ...tug, extra: 1 })).toMatchObject({ spec, extra: 1 });
  });
});
