import { join } from 'node:path';
import { folder } from '@refit/testbed';
import { readStatement } from './files';
import { newestFirst, offeringOf } from './offer';

async function offersIn(content) {
  const path = join(folder({ saved: content }), 'saved');
  return (await readStatement(path, 'saved')).offers;
}

/** `{ gke: { '1.20': 'ga' } }` */
async function stagesIn(content) {
  const offers = await offersIn(typeof content === 'string' ? content : JSON.stringify(content));
  return Object.fromEntries(
    offers.map((offer) => {
      const minors = newestFirst(offer.offerings.map(({ minor }) => minor));
      return [
        offer.provider,
        Object.fromEntries(minors.map((it) => [it, offeringOf(offer, it).stage])),
      ];
    }),
  );
}

describe('az', () => {
  const aks = { '1.21': 'preview', '1.20': 'ga', '1.19': 'ga' };

  test('is read from its table', async () => {
    const table = `KubernetesVersion    Upgrades
-------------------  -----------------------
1.21.1(preview)      None available
1.20.9(preview)      1.21.1(preview)
1.20.7               1.21.1(preview)
1.19.11              1.20.7
`;
    expect(await stagesIn(table)).toEqual({ aks });
    expect(await stagesIn(`\uFEFF\r\n${table.replaceAll('\n', '\r\n\r\n')}`)).toEqual({ aks });
  });

  test('is read from a table with IsPreview and SupportPlan columns', async () => {
    const table = `KubernetesVersion    IsPreview    Upgrades        SupportPlan
-------------------  -----------  --------------  --------------------------------------
1.31.1               True         None available  KubernetesOfficial
1.30.5                            1.31.1          KubernetesOfficial, AKSLongTermSupport
1.27.9                            1.30.5          AKSLongTermSupport
`;
    expect(await stagesIn(table)).toEqual({
      aks: { '1.31': 'preview', '1.30': 'ga', '1.27': 'extended' },
    });
  });

  test('is read from its JSON, before and after 2.50', async () => {
    const orchestrators = [
      { orchestratorVersion: '1.19.11', default: true, isPreview: null, upgrades: [] },
      { orchestratorVersion: '1.20.7', default: null, isPreview: null },
      { orchestratorVersion: '1.21.1', isPreview: true, upgrades: null },
    ];
    const values = [
      { version: '1.21', isPreview: true, patchVersions: { '1.21.1': { upgrades: [] } } },
      { version: '1.20', isPreview: null, capabilities: { supportPlan: ['KubernetesOfficial'] } },
      { version: '1.19', isDefault: true },
      { version: '1.15', capabilities: { supportPlan: ['AKSLongTermSupport'] } },
    ];
    expect(await stagesIn({ orchestrators })).toEqual({ aks });
    expect(await stagesIn({ values })).toEqual({ aks: { ...aks, '1.15': 'extended' } });
  });
});

describe('gcloud', () => {
  test('counts what is only in Rapid, or ahead of Regular, as a preview', async () => {
    const config = {
      validMasterVersions: ['1.35.1-gke.5', '1.34.4-gke.100', '1.32.9-gke.7'],
      channels: [
        { channel: 'RAPID', validVersions: ['1.36.0-gke.1', '1.34.4-gke.100'] },
        { channel: 'REGULAR', validVersions: ['1.34.3-gke.2', '1.33.8-gke.1'] },
        { channel: 'EXTENDED', validVersions: ['1.33.8-gke.1', '1.31.9-gke.1'] },
        { channel: 'STABLE' },
      ],
    };
    expect(await stagesIn(config)).toEqual({
      gke: {
        '1.36': 'preview',
        '1.35': 'preview',
        '1.34': 'ga',
        '1.33': 'ga',
        '1.32': 'ga',
        '1.31': 'extended',
      },
    });
  });

  test('is read from the YAML that it prints by default', async () => {
    const [offer] = await offersIn(
      'channels:\n- channel: STABLE\n  validVersions:\n  - 1.30.2-gke.9\n',
    );
    expect(offer.offerings).toEqual([{ minor: '1.30', stage: 'ga', stableChannel: true }]);
  });
});

test('aws is read with either spelling of status and of dates', async () => {
  const clusterVersions = [
    {
      clusterVersion: '1.31',
      versionStatus: 'STANDARD_SUPPORT',
      endOfStandardSupportDate: '2025-11-25T16:00:00-08:00',
    },
    { clusterVersion: '1.30', status: 'standard-support', endOfStandardSupportDate: 1753228800 },
    { clusterVersion: '1.27', status: 'EXTENDED_SUPPORT' },
    { clusterVersion: '1.22', versionStatus: 'UNSUPPORTED' },
  ];
  const [offer] = await offersIn(JSON.stringify({ clusterVersions }));
  expect(offer.offerings).toEqual([
    { minor: '1.31', stage: 'ga', end: '2025-11-26' },
    { minor: '1.30', stage: 'ga', end: '2025-07-23' },
    { minor: '1.27', stage: 'extended' },
  ]);
});

describe('a providers file', () => {
  test.each([
    ['clean', '{"gke": {"stable": ["1.20"], "preview": ["1.21"]}}'],
    [
      'with a BOM, tabs and CRLF',
      '\uFEFF{\r\n\t"gke": {"stable": ["1.20"],\r\n\r\n\t"preview": ["1.21"]}}\r\n',
    ],
    ['with CR alone', '{\r"gke": {"stable": ["1.20"],\r"preview": ["1.21"]}}\r'],
    ['unquoted', '{"gke": {"stable": [1.20], "preview": [1.21]}}'],
    ['in capitals, with patches', '{"GKE": {"Stable": ["V1.20.7"], "PREVIEW": ["1.21.1-gke.2"]}}'],
    ['as YAML', 'gke:\n  stable: [1.20]\n  preview:\n    - v1.21\n'],
  ])('is read %s', async (_, text) => {
    expect(await stagesIn(text)).toEqual({ gke: { '1.21': 'preview', '1.20': 'ga' } });
  });

  test.each([
    [
      'a bad version',
      '{"GKE": {"stable": [\n"1.20",\n"latest"]}}',
      /^saved:3: gke.stable.1: expected a Kubernetes version/,
    ],
    [
      'a day in another form',
      '{"gke": {"ends":\n{"1.20": "01.02.2022"}}}',
      /^saved:2: .*such as 2025-06-30/,
    ],
    ['an unknown key', '{"gke": {\n"stabel": []}}', /^saved:2: gke: .*"stabel"/],
    ['an unknown provider', '{"gke": {},\n"doks": {}}', /^saved:2: .*doks/],
    ['a provider twice', '{"gke": {},\n"gke": {}}', /^saved:2: .*unique/],
    ['an end in the middle', '{"gke":\n{"stable": ["1.2', /^saved:2: /],
    ['nothing', '', /^saved:1: it names none of gke, eks, aks/],
    ['an error page', '<html><body>Sign in</body></html>', /^saved:1: it names none/],
    ['an empty list from aws', '{"clusterVersions": []}', /^saved lists no version of EKS/],
    ['deep nesting', '['.repeat(100_000), /^saved:1: Nested over 20 levels/],
    ['too many bytes', ' '.repeat(300_000), /^saved is larger than 256 kB/],
  ])('is refused with %s', async (_, text, message) => {
    const refusal = { exitCode: 2, message: expect.stringMatching(message) };
    await expect(offersIn(text)).rejects.toMatchObject(refusal);
  });
});
