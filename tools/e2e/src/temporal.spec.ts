import { startGitHub, until } from '@refit/testbed';
import { openBrowser } from './browser';
import { KUBECTL, TERRAFORM } from './files';
import { Stage } from './stage';

let stage;
beforeAll(async () => (stage = await Stage.open(startGitHub)));
afterEach(() => stage.reset());
afterAll(() => stage.close());

test('the Temporal UI names the steps, links their pull requests, and finds the upgrade', async () => {
  const project = await stage.project({ ...KUBECTL, ...TERRAFORM });
  void project.upgrade('1.31');
  const steps = [
    await project.step('kubectl', 'in-review'),
    await project.step('terraform', 'in-review'),
  ];

  const browser = await openBrowser();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const query = `RefitRepo = "${project.repo.name}" AND RefitTarget = "1.31" AND RefitState = "running"`;
    await page.goto(
      `${stage.temporal.ui}/namespaces/default/workflows?query=${encodeURIComponent(query)}`,
    );
    await page.getByRole('link', { name: project.workflowId, exact: true }).click();
    await page.getByText('Find the pins and make the plan').first().waitFor({ state: 'attached' });

    await page.getByText('User Metadata').first().click();
    const checklist = await until('the checklist', async () => {
      const texts = await Promise.all(page.frames().map((frame) => frame.content()));
      return texts.find((text) => text.includes(steps[0].pullRequest));
    });
    for (const { title, pullRequest } of steps) {
      expect(checklist).toContain(title);
      expect(checklist).toContain(`href="${pullRequest}"`);
    }
  } finally {
    await browser.close();
  }
});

test('a schedule starts exactly one upgrade when the providers offer more, and warns once of a drop-off', async () => {
  function offering(...stable) {
    return {
      'providers.json': JSON.stringify({ gke: { stable }, eks: { stable }, aks: { stable } }),
    };
  }
  const project = await stage.project({
    ...KUBECTL,
    ...offering('1.30', '1.31'),
    'refit.yaml': 'policy:\n  files: [providers.json]\n',
  });

  async function count(query) {
    return (await stage.client.workflow.count(query)).count;
  }
  async function twoMoreTicks() {
    const ticks = "WorkflowType = 'watchPolicy' AND ExecutionStatus = 'Completed'";
    const before = await count(ticks);
    await until('two ticks', async () => (await count(ticks)) >= before + 2);
  }
  const upgrades = `WorkflowId = '${project.workflowId}'`;

  void project.refit(['watch', '--forge', 'github', '--every', '2s', '--poll', '1s']);
  await twoMoreTicks();
  expect(await count(upgrades)).toBe(0);

  await project.push('main', offering('1.30', '1.31', '1.32'));
  await project.step('kubectl', 'in-review');
  await twoMoreTicks();
  expect(await count(upgrades)).toBe(1);
  expect((await project.status()).to).toBe('1.31');

  const issues = await project.remote.issues();
  expect(
    issues.filter(({ title }) => title.startsWith('EKS dropped Kubernetes 1.30')),
  ).toHaveLength(1);
  expect(issues.find(({ title }) => title === 'Upgrade to Kubernetes 1.31').body).toMatch(
    /Why this version[^]*\| GKE/,
  );
  expect((await project.refit(['watch', '--stop', '--forge', 'github'])).stdout).toContain(
    'removed',
  );
});
