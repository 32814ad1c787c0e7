import { loadConfig } from '@refit/config';
import { titleOf, type Plan, type Promotion } from '@refit/model';
import { configureStep, type Draft } from './step';

/** Plans a promotion of the project's CRDs and, with `migrate`, of their stored objects. */
export async function planPromotion(
  dir: string,
  promotion: Promotion,
  { migrate }: { migrate: boolean },
): Promise<Plan> {
  // The steps in refit.yaml are an upgrade's. Its gate, owners and labels hold here too.
  const config = { ...(await loadConfig(dir)), steps: new Map() };
  const { groups, from, to } = promotion;
  const env = { REFIT_FROM: from, REFIT_TO: to };
  const promote: Draft = {
    id: 'promote',
    title: titleOf({ type: 'promotion', promotion, migrate }),
    why: `${to} has the same content as ${from}, and becomes the storage version. ${from} stays served.`,
    task: { type: 'promote', promotion },
    env,
  };
  const migration: Draft = {
    id: 'storage-migration',
    title: `Migrate the stored objects of ${groups.join(', ')} to ${to}`,
    why: `${from} can be dropped only once nothing is stored in it. Approve this after the new CRDs are installed.`,
    needs: [promote.id],
    action: { type: 'storage-migration', groups, to },
    env,
  };
  const drafts = migrate ? [promote, migration] : [promote];
  return {
    from,
    to,
    window: { before: [], after: [] },
    steps: drafts.map((draft) => configureStep(draft, config)),
    unsure: [],
    notes: [],
    signOff: config.signOff,
  };
}
