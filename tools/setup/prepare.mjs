// npm runs this after `npm ci` and before `npm pack`. Plain JavaScript, because tsx may be missing.
import { spawnSync } from 'node:child_process';
import console from 'node:console';
import { existsSync } from 'node:fs';
import process from 'node:process';

if (!existsSync('node_modules/tsx')) {
  console.error(
    'Refit cannot be built without its devDependencies, which npm leaves out under --omit=dev\n' +
      'and in a global install from git. In a clone, run: npm ci --include=dev\n' +
      'From a git URL, run: npm install --global "./$(npm pack --silent git+URL)"',
  );
  process.exit(1);
}

// Standard output is kept for npm's own, such as the name of the tarball.
const build = spawnSync(process.execPath, ['--import', 'tsx', 'tools/setup/build.ts'], {
  stdio: ['ignore', 2, 2],
});
process.exit(build.status ?? 1);
