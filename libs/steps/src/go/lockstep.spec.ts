import { bundledCatalog as catalog } from '@refit/catalog';
import { lockstepOf, missingReplacements, strays } from './lockstep';

function requiring(versions) {
  return Object.entries(versions).map(([Path, Version]) => ({ Path, Version }));
}

function replacing(Version, ...modules) {
  return modules.map((Path) => ({ Old: { Path }, New: { Path, Version } }));
}

it('takes the version from a replace line over the requirement', () => {
  const file = {
    Require: requiring({ 'k8s.io/client-go': 'v12.0.0+incompatible' }),
    Replace: replacing('v0.31.2', 'k8s.io/client-go'),
  };
  expect(lockstepOf(file, catalog)).toBe('v0.31.2');
});

it('finds lockstep modules at another minor, but not those that have ended', () => {
  const Require = requiring({
    'k8s.io/client-go': 'v0.32.5',
    'k8s.io/api': 'v0.32.1',
    'k8s.io/component-base': 'v0.30.0',
    'k8s.io/legacy-cloud-providers': 'v0.30.0',
    'k8s.io/kubectl': 'v0.33.0',
    'k8s.io/utils': 'v0.0.0-20240711033017-18e509b52bc8',
  });
  expect(strays({ Require }, 'v0.32.5', catalog)).toEqual({
    behind: ['k8s.io/component-base@v0.32.5'],
    ahead: ['k8s.io/kubectl@v0.33.0'],
  });
});

it('replaces a new lockstep module for an importer of k8s.io/kubernetes only', () => {
  const Replace = replacing('v0.31.2', 'k8s.io/client-go', 'k8s.io/endpointslice');
  const Require = requiring({ 'k8s.io/kubernetes': 'v1.31.2' });
  expect(missingReplacements({ Require, Replace }, 'v0.31.2', catalog)).toEqual([
    '-replace=k8s.io/cri-client=k8s.io/cri-client@v0.31.2',
  ]);
  expect(missingReplacements({ Replace }, 'v0.31.2', catalog)).toEqual([]);
});
