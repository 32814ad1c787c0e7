import { folder } from '@refit/testbed';
import { PRESENT, upgrade } from './fixtures/upgrade';

test('an exception among the ignored paths is read', async () => {
  const pin = 'K8S_VERSION=1.29\n';
  const dir = folder({ 'a.env': pin, 'infra/b.env': pin, 'infra/keep/c.env': pin });
  const { moves } = await upgrade(dir, '1.31', { ignore: ['infra', '!infra/keep'] });
  expect(moves.map(({ path }) => path)).toEqual(['a.env', 'infra/keep/c.env']);
});

test('the user has the last word, in comments and in settings', async () => {
  const { files } = await upgrade(
    folder({
      Makefile: 'K8S_VERSION = 1.29 # refit: ignore\n# refit: pin\nLEVEL = 1.29\nGRADE = 1.29\n',
      'testdata/a.yaml': 'level: "1.29" # refit: pin\nkubernetesVersion: "1.29"\n',
      'old/Makefile': 'K8S_VERSION = 1.29\n',
      'skew.env': 'K8S_VERSION=1.29\n',
    }),
    '1.31',
    {
      ignore: ['old/'],
      patterns: [{ paths: ['Makefile'], match: '^GRADE = (?<version>.*)' }],
      places: [{ paths: ['skew.env'], behind: 1 }],
    },
  );
  expect(files).toEqual({
    Makefile: 'K8S_VERSION = 1.29 # refit: ignore\n# refit: pin\nLEVEL = 1.31\nGRADE = 1.31\n',
    'testdata/a.yaml': 'level: "1.31" # refit: pin\nkubernetesVersion: "1.29"\n',
    'old/Makefile': 'K8S_VERSION = 1.29\n',
    'skew.env': 'K8S_VERSION=1.30\n',
  });
});

/** In each text, `NEW` is a version that moves and `OLD` one that stays. */
const REACHES = [
  [
    'Dockerfile',
    '# refit: ignore\nRUN true \\\n# why\n&& curl dl.k8s.io/release/stable-OLD.txt\nENV KUBECTL_VERSION=NEW',
  ],
  ['Dockerfile', 'ENV A=b \\\n  # refit: ignore\n  K8S_VERSION=OLD \\\n  KUBECTL_VERSION=NEW'],
  ['a.yaml', '# refit: ignore\nk8s:\n- "OLD"\n\n# why\n- "OLD"\nkubectl: "NEW"'],
  ['a.yaml', 'old: # refit: ignore\n  k8s: "OLD"\n  level: "NEW" # refit: pin\nk8s: "NEW"'],
  ['a.yaml', '# refit: ignore\n- k8s: "OLD"\n  kubectl: "OLD"\n- k8s: "NEW"'],
  ['a.yaml', '- k8s: "OLD" # refit: ignore\n  kubectl: "NEW"'],
  ['a.yaml', '# refit: pin\nlevels:\n  - "NEW"\ngrade: "OLD"'],
  [
    'a.tf',
    '# refit: ignore\nlocals {\n  eks_version = "OLD"\n}\nlocals {\n  gke_version = "NEW"\n}',
  ],
  ['a.md', '<!-- refit: ignore -->\n```\nK8S_VERSION=OLD\n```\n\n```\nK8S_VERSION=NEW\n```'],
  ['a.sh', '# refit: ignore\ncat <<EOF\nK8S_VERSION=OLD\nEOF\nK8S_VERSION=NEW'],
  ['a.sh', '# refit: ignore\nif a; then\n  b\nelse\n  K8S_VERSION=OLD\nfi\nK8S_VERSION=NEW'],
  ['a.toml', '# refit: ignore\n[old]\nk8s_version = "OLD"\n[new]\nk8s_version = "NEW"'],
  ['a.env', '# refit: ignore, for OLD\n# as OLD works\n\nK8S_VERSION=OLD\nKUBECTL_VERSION=NEW'],
  [
    'a.md',
    '<!-- refit: ignore -->\n[Tested](a.md) on Kubernetes OLD.\n\nIt runs on Kubernetes NEW.',
  ],
  ['a.env', '# refit: ignore\n# K8S_VERSION=OLD\nK8S_VERSION=NEW'],
  ['a.sh', '# refit: pin\nrun --level NEW --go OLD'],
  ['a.sh', 'run \\\n  --k8s-version OLD # refit: ignore\nK8S_VERSION=NEW'],
];

test.each(REACHES)(
  'a comment reaches over what continues its line in %s: %j',
  async (path, text) => {
    function written(moved) {
      return `${text.replaceAll('OLD', '1.29').replaceAll('NEW', moved)}\n`;
    }
    const { files } = await upgrade(folder({ ...PRESENT, [path]: written('1.29') }), '1.31');
    expect(files[path]).toBe(written('1.31'));
  },
);

test('a place for a line makes it a pin, and one for a file settles its doubts', async () => {
  const dir = folder({
    ...PRESENT,
    'testdata/a.env': 'OLD_CLUSTER=1.27\nGRADE=1.27\n',
    'skew.yaml': 'kubernetesVersion: "1.27"\ngrade: "1.27"\n',
  });
  const places = [
    { paths: ['testdata/a.env'], match: 'OLD_CLUSTER', behind: 1 },
    { paths: ['skew.yaml'], behind: 2 },
  ];
  expect((await upgrade(dir, '1.31', { places })).files).toMatchObject({
    'testdata/a.env': 'OLD_CLUSTER=1.30\nGRADE=1.27\n',
    'skew.yaml': 'kubernetesVersion: "1.29"\ngrade: "1.27"\n',
  });
});

test('a pattern for a file that does not exist is reported', async () => {
  const patterns = [{ paths: ['Tiltfle'], match: '(?<version>.*)' }];
  const { unsure } = await upgrade(folder(PRESENT), '1.31', { patterns });
  expect(unsure).toMatchObject([{ path: 'Tiltfle', reason: expect.stringContaining('no such') }]);
});

test('the oldest place, where there is no window, is reported', async () => {
  const dir = folder({ ...PRESENT, 'old.env': 'K8S_VERSION=1.27\n' });
  const places = [{ paths: ['old.env'], behind: 'oldest' }];
  expect(await upgrade(dir, '1.31', { places })).toMatchObject({
    files: { 'old.env': 'K8S_VERSION=1.27\n' },
    unsure: [{ path: 'old.env', reason: expect.stringContaining('none is declared') }],
  });
});
