// Brings many repositories to a gate each on one worker, and measures its memory and its requests
// to the stand-in for GitHub while nothing happens.
// Usage: npx tsx tools/bench/idle.ts [REPOSITORIES] [MINUTES]
import { setTimeout as sleep } from 'node:timers/promises';
import { isolate, removeFolders, repository, startFaultProxy, startGitHub } from '@refit/testbed';
import type { ProxiedRequest } from '@refit/testbed';
import pLimit from 'p-limit';
import { DOCKERFILE, load, withSite, type Site } from './service/site';

/** The default of `--poll`. */
const POLL_MS = 30_000;
const SAMPLE_MS = 5000;
const AT_ONCE = 12;
const LOOKS = /^refit_activities_total.*lookAtForge/;

const [repositories = 200, minutes = 3] = process.argv.slice(2).map(Number);
isolate();
const github = await startGitHub();
const proxy = await startFaultProxy(github);
let peakBytes = 0;

async function sampleMemory({ service }: Site): Promise<number> {
  const bytes = await service.metric(/^refit_resident_memory_bytes/);
  peakBytes = Math.max(peakBytes, bytes);
  return bytes;
}

async function fill(site: Site): Promise<void> {
  const dir = repository({ Dockerfile: DOCKERFILE });
  await pLimit(AT_ONCE).map(Array(repositories).keys(), async (index) => {
    const { repo } = await github.createRepo(dir);
    await site.bringToGates(proxy.front(repo).repo, POLL_MS);
    const megabytes = Math.round((await sampleMemory(site)) / 1e6);
    if (index % 10 === 9) console.error(`${index + 1} at their gates, ${megabytes} MB`);
  });
}

function rates(matches: (request: ProxiedRequest) => boolean, looks: number): object {
  const { length } = proxy.requests.filter(matches);
  const each = Number((length / looks).toFixed(2));
  return { requests: length, 'a look': each, 'an hour': Math.round((length * 60) / minutes) };
}

async function idle(site: Site): Promise<void> {
  // The last tracking issues are still being written.
  await sleep(POLL_MS);
  proxy.requests.length = 0;
  const looksBefore = await site.service.metric(LOOKS);
  const quotaBefore = await github.control('quota', 'refit-bot');
  let bytes = 0;
  for (const end = Date.now() + minutes * 60_000; Date.now() < end; await sleep(SAMPLE_MS))
    bytes = await sampleMemory(site);
  const looks = (await site.service.metric(LOOKS)) - looksBefore;
  const { used } = await github.control('quota', 'refit-bot');

  console.log(`${repositories} repositories, ${looks} looks in ${minutes} minutes, load ${load()}`);
  console.log(`Memory: ${Math.round(bytes / 1e6)} MB, at most ${Math.round(peakBytes / 1e6)} MB`);
  console.log(`Quota: ${quotaBefore.used} to reach the gates, ${used - quotaBefore.used} since`);
  console.table({
    API: rates(({ kind }) => kind === 'api', looks),
    'API, other than 304': rates(({ kind, status }) => kind === 'api' && status !== 304, looks),
    git: rates(({ kind }) => kind === 'git', looks),
  });
}

try {
  // Opening everything within minutes takes more than an hour's quota. The report says how much.
  await github.control('quota', 'refit-bot', { limit: 1e9 });
  await withSite(github, proxy.server, async (site) => {
    await fill(site);
    await idle(site);
  });
} finally {
  await proxy.stop();
  await github.stop();
  removeFolders();
}
