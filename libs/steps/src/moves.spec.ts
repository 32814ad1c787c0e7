import { bundledCatalog as catalog } from '@refit/catalog';
import { planUpgrade } from '@refit/plan';
import { read, repository, writeFiles } from '@refit/testbed';
import { carryOut } from '.';

const CONFIG = `steps:
  add: { paths: infra }
  drop: { retires: add }
`;

function variable(value) {
  return `variable "kubernetes_versions" {\n  default = ${value}\n}\n`;
}

function regions(entries) {
  return variable(
    `{\n${entries.map(([key, region]) => `    "${key}" = "${region}"\n`).join('')}  }`,
  );
}

function matrix(...versions) {
  const items = versions.map((version) => `  - "${version}"\r\n`).join('');
  return `\uFEFFkubernetes_versions:\r\n${items}`;
}

async function given(path, text) {
  const dir = repository({ 'refit.yaml': CONFIG, [path]: text });
  const { steps } = await planUpgrade(dir, { to: '1.31', catalog, staged: true });
  expect(steps).toMatchObject([{ id: 'add' }, { id: 'drop', needs: ['add'] }]);
  return { dir, steps };
}

it.each([
  [
    'a list on one line',
    'infra/main.tf',
    variable('["1.28", "1.29", "1.30"]'),
    variable('["1.28", "1.29", "1.30", "1.31"]'),
    variable('["1.29", "1.30", "1.31"]'),
  ],
  [
    'a descending list with CRLF',
    'infra/clusters.yaml',
    matrix('1.30', '1.29'),
    matrix('1.31', '1.30', '1.29'),
    matrix('1.31', '1.30'),
  ],
  [
    'a map',
    'infra/main.tf',
    regions([
      ['1.29', 'east'],
      ['1.30', 'west'],
    ]),
    regions([
      ['1.29', 'east'],
      ['1.30', 'west'],
      ['1.31', 'east'],
    ]),
    regions([
      ['1.30', 'west'],
      ['1.31', 'east'],
    ]),
  ],
])('adds to %s first, and removes the oldest later', async (_, path, start, ...expected) => {
  const { dir, steps } = await given(path, start);
  for (const [index, step] of steps.entries()) {
    expect((await carryOut(step, { dir, catalog })).moved).toHaveLength(1);
    expect(await carryOut(step, { dir, catalog })).toMatchObject({ moved: [], left: [] });
    expect(read(dir, path)).toBe(expected[index]);
  }
});

it('leaves a list that someone has changed meanwhile', async () => {
  const { dir, steps } = await given('infra/main.tf', variable('["1.28", "1.29", "1.30"]'));
  writeFiles(dir, { 'infra/main.tf': variable('["1.28", "1.30"]') });
  const { left } = await carryOut(steps[0], { dir, catalog });
  expect(left).toMatchObject([{ path: 'infra/main.tf', line: 2 }]);
  expect(read(dir, 'infra/main.tf')).toBe(variable('["1.28", "1.30"]'));
});
