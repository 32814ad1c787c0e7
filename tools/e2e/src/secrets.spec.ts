import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  folder,
  git,
  read,
  startGitHub,
  startService,
  until,
  WEBHOOK_SECRET,
} from '@refit/testbed';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { dockerfile } from './files';
import { Stage } from './stage';

const UNUSED_TOKEN = 'planted0gitea0token0that0nothing0needs';

// Loaded into Refit's processes, it notes the arguments and environment of all that they start.
const SPY = `
const { ChildProcess } = require('node:child_process');
const { appendFileSync } = require('node:fs');
const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  appendFileSync(__dirname + '/spawned', JSON.stringify([options.args, options.envPairs]) + '\\n');
  return spawn.call(this, options);
};`;

const world = folder({ 'spy.cjs': SPY });
const home = folder();
const ran = join(world, 'ran');
const NAMES = [
  '$(touch $RAN)',
  '`touch $RAN`',
  `a'; touch "$RAN"; '`,
  '--output=x',
  '@octocat fixes #1',
  '[click](planted) | <img src=planted> **planted**',
];
const VERSION_LINE =
  'ENV KUBECTL_VERSION="v1.30.2" NOTE="$(touch $RAN) @octocat `x` <img src=planted>"';
const ODD_VERSION = 'ARG KUBECTL_VERSION=v1.30.2-$(touch${IFS}$RAN)@octocat[x](planted)';
const PRY = 'env; git config --list; cat .git/config; git remote --verbose';

let stage, project, service, output, pullRequests;

beforeAll(async () => {
  stage = await Stage.open(startGitHub);
  const kubectl = {
    env: { RAN: ran },
    run: `(${PRY}) >> ${world}/run`,
    verify: `(${PRY}) | tee ${world}/verify`,
    after: `(${PRY}) | tee ${world}/after`,
  };
  const env = {
    REFIT_HOME: home,
    REFIT_DEBUG: '1',
    GIT_TRACE_CURL: '1',
    GIT_TRACE_REDACT: '0',
    GITEA_TOKEN: UNUSED_TOKEN,
    NODE_OPTIONS: `--require ${world}/spy.cjs`,
    RAN: ran,
  };
  project = await stage.project(
    {
      ...Object.fromEntries(NAMES.map((name) => [`${name}/Dockerfile`, dockerfile('1.30.2')])),
      Dockerfile: `FROM alpine\n${VERSION_LINE}\n${ODD_VERSION}\n`,
      'refit.yaml': JSON.stringify({ steps: { kubectl } }),
    },
    env,
  );
  // Errors are where tokens tend to show, so the first push and the first pull request fail.
  const failing = new Set(['git-receive-pack', 'pulls']);
  stage.proxy.rule = ({ path, writes }) =>
    writes && failing.delete(path.split('/').at(-1)) ? 'error' : undefined;

  service = await startService(['--repo', `${stage.proxy.server}/*/*`], project.env);
  const upgrade = project.upgrade('1.31', '--verbose');
  await project.approve('kubectl');
  const runs = [await upgrade, await project.refit(['logs', 'kubectl'])];
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  output = runs.map(({ stdout, stderr }) => stdout + stderr).join('');
  pullRequests = await project.remote.pullRequests();
});
afterAll(async () => {
  await service?.stop();
  await stage.close();
});

/** A secret as it is, and as it shows inside base64 at each of the three alignments. */
function formsOf(secret) {
  const encoded = ['', 'x', 'xx'].map((pad) => btoa(pad + secret).slice(4, -4));
  return [secret, ...encoded];
}

function holdsSecret(text) {
  const secrets = [stage.forge.botToken, UNUSED_TOKEN, WEBHOOK_SECRET];
  return secrets.flatMap(formsOf).some((form) => text.includes(form));
}

/** Every string in a value, with payloads decoded. */
function textOf(value) {
  if (ArrayBuffer.isView(value)) return Buffer.from(value).toString();
  return Object(value) === value ? Object.values(value).map(textOf).join('\n') : String(value);
}

function spawned() {
  return read(world, 'spawned').trim().split('\n').map(JSON.parse);
}

async function forgeTexts() {
  const items = [...pullRequests, ...(await project.remote.issues())];
  const comments = await Promise.all(items.map(({ number }) => project.remote.comments(number)));
  return [...items, ...comments.flat()].map(({ title = '', body }) => `${title}\n\n${body}`);
}

describe('a planted token', () => {
  test('reaches `git push` in base64 through its environment, where this search finds it', () => {
    const [, env] = spawned().find(([args]) => args.includes('push'));
    expect(env.join('\n')).not.toContain(stage.forge.botToken);
    expect(holdsSecret(env.join('\n'))).toBe(true);
  });

  test('is in no process argument', () => {
    const args = textOf(spawned().map(([argv]) => argv));
    expect(args).toContain('--force-with-lease');
    expect(holdsSecret(args)).toBe(false);
  });

  test.each(['run', 'verify', 'after'])(
    'is not in what `%s` sees of its environment and git',
    (part) => {
      expect(read(world, part)).toMatch(/REFIT_TO=1.31[^]*core.bare/);
      expect(holdsSecret(read(world, part))).toBe(false);
    },
  );

  test("is in no workflow's history", async () => {
    const ids = [project.workflowId, `${project.workflowId}:1.31:kubectl`];
    const handles = ids.map((id) => stage.client.workflow.getHandle(id));
    const history = textOf(await Promise.all(handles.map((handle) => handle.fetchHistory())));
    expect(history).toContain('git push failed');
    expect(history).toContain(pullRequests[0].head);
    expect(holdsSecret(history)).toBe(false);
  });

  test('is in no log, metric or terminal output', async () => {
    await until('the failure in the log', () => service.log().includes('git push failed'));
    const metrics = await (await fetch(`${service.url}/metrics`)).text();
    expect(output).toContain('REFIT_TO=1.31');
    expect(holdsSecret(service.log() + metrics + output)).toBe(false);
  });

  test("is in no file of REFIT_HOME, nor in the clone's git configuration", () => {
    const files = [home, project.dir]
      .flatMap((dir) => readdirSync(dir, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    expect(files).toContainEqual(expect.stringMatching(/mirrors\/\w+\/config$/));
    expect(files.filter((file) => holdsSecret(readFileSync(file, 'latin1')))).toEqual([]);
  });

  test('is in no pull request, issue, comment, commit or record', async () => {
    const clone = await project.remote.clone();
    git(clone, 'fetch', '--quiet', 'origin', 'refs/refit/*:refs/refit/*');
    const texts = [...(await forgeTexts()), git(clone, 'log', '--all', '--patch')].join('\n');
    expect(texts).toContain('core.bare=false');
    expect(texts).toContain('"nonce"');
    expect(holdsSecret(texts)).toBe(false);
  });
});

describe('shell, Markdown and mentions in file names and versions', () => {
  function nodesOf(node) {
    return [node, ...(node.children ?? []).flatMap(nodesOf)];
  }

  test('are upgraded like any other text, and never run', async () => {
    for (const name of NAMES) expect(await project.file(`${name}/Dockerfile`)).toContain('=v1.31.');
    expect(await project.file('Dockerfile')).toContain(VERSION_LINE.split(' ').slice(2).join(' '));
    const refused = await project.upgrade('1.31$(touch $RAN)');
    expect(refused.exitCode).toBe(2);
    expect(readdirSync(world)).not.toContain('ran');
  });

  test('show on the forge as code, and make no link, tag, mention or reference', async () => {
    const options = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
    const nodes = (await forgeTexts()).flatMap((text) => nodesOf(fromMarkdown(text, options)));
    const spans = nodes.filter(({ type }) => type === 'inlineCode').map(({ value }) => value);
    for (const name of NAMES)
      expect(spans).toContainEqual(expect.stringContaining(`${name}/Dockerfile`));

    const live = nodes.filter(
      ({ type, value, url }) =>
        (type === 'text' && /@octocat|fixes #1/.test(value)) ||
        (type === 'html' && value.includes('planted')) ||
        url?.includes('planted'),
    );
    expect(live).toEqual([]);
  });
});
