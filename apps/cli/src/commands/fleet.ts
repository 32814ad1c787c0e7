import type { Command } from 'commander';
import { countOption } from '../count-flag';
import { readMembers } from '../fleet/members';
import { Roster } from '../fleet/roster';
import type { FleetFlags } from '../fleet/run';
import { jsonOption } from '../output';
import { resolveTarget, withTargetOptions } from '../target';
import { againOption, withWorkflowFlags } from '../upgrades/flags';

async function upgradeFleet(file: string, flags: FleetFlags): Promise<void> {
  const [{ withTemporal }, { FleetRun }, { refuseDetachWithoutAddress }] = await Promise.all([
    import('@refit/runtime'),
    import('../fleet/run'),
    import('../upgrades/launch'),
  ]);
  refuseDetachWithoutAddress(flags);
  const members = await readMembers(file);
  // A wrong version is one error, and not one for each repository.
  if (flags.to.toLowerCase() !== 'auto') await resolveTarget('.', flags);

  const roster = new Roster(members, flags);
  await withTemporal((temporal) => new FleetRun(temporal, file, roster, flags).run(members));
  roster.finish();

  const states = roster.upgrades.map(({ state }) => state);
  const cutShort = roster.queued > 0 || (!flags.detach && states.includes('running'));
  if (cutShort) console.error('Stopped. The same command takes the upgrades up again.');
  if (cutShort || states.some((state) => state !== 'completed' && state !== 'running'))
    process.exitCode = 1;
}

export function define(command: Command): void {
  withWorkflowFlags(withTargetOptions(command), 'and return once the last has started')
    .description('upgrade a list of repositories, a few at a time')
    .argument('<file>', 'a URL or a folder on each line, and then perhaps a base branch')
    .addOption(countOption('--parallel <count>', 'repositories that are worked on at once', 4))
    .addOption(againOption())
    .addOption(jsonOption())
    .action(upgradeFleet);
}
