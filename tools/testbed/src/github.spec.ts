import { commitFiles, git, repository, startGitHub } from './index';

let github, people;

beforeAll(async () => {
  github = await startGitHub();
  people = await github.createRepo(repository());
});
afterAll(() => github.stop());

it.each([
  ['GET', 'no-such-thing', undefined, 'no such route'],
  ['GET', 'releases', undefined, 'does not serve'],
  ['GET', 'pulls?limit=5', undefined, 'no query parameter limit'],
  ['GET', 'pulls?state=merged', undefined, 'state must be equal to one of the allowed values'],
  ['POST', 'pulls', { head: 'step' }, "required property 'base'"],
  ['PATCH', 'pulls/1', { draft: true }, 'no body field draft'],
  ['POST', 'pulls/1/reviews', { event: 'APPROVED' }, 'body/event'],
])('refuses and records %s %s %j', async (method, path, body, problem) => {
  await expect(people.api('maintainer', method, path, body)).rejects.toThrow();
  expect(await github.control('takeViolations')).toEqual([expect.stringContaining(problem)]);
});

it('records a GraphQL query that the published schema does not allow', async () => {
  await fetch(`${github.server}/api/graphql`, {
    method: 'POST',
    headers: { authorization: `bearer ${github.botToken}` },
    body: JSON.stringify({ query: '{ viewer { nickname } }' }),
  });
  expect(await github.control('takeViolations')).toEqual([expect.stringContaining('nickname')]);
});

it('serves git only to those with access, and keeps refs/pull its own', async () => {
  expect((await fetch(`${people.url}/info/refs?service=git-upload-pack`)).status).toBe(401);
  const asReader = await people.clone('reader');
  expect(() => git(asReader, 'push', 'origin', 'HEAD:refs/heads/x')).toThrow('403');
  const asWriter = await people.clone('reviewer');
  commitFiles(asWriter, {});
  expect(() => git(asWriter, 'push', 'origin', 'HEAD:refs/pull/1/head')).toThrow('hidden ref');
});
