import { SHAPES } from './shapes';
import { soak } from './soak';

// The slice runs on the stand-in. On Gitea a kill can by chance leave a merge half recorded, which
// the full run reports (docs/operating.md) and which would make this test fail at random.
test('upgrades under every kind of fault end as an undisturbed one does', async () => {
  const { upgrades, faults, problems } = await soak({
    seed: 1,
    upgrades: 3,
    parallel: 3,
    forges: ['github'],
    shapes: SHAPES.slice(0, 1),
  });
  expect(problems).toEqual([]);
  expect(upgrades).toEqual({ github: 3 });
  const some = expect.any(Number);
  expect(faults).toMatchObject({
    'kill-worker': 3,
    'kill-temporal': 1,
    'drop-reply': some,
    error: some,
    'rate-limit': some,
  });
}, 900_000);
