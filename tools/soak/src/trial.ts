import type { Repo } from '@refit/model';
import type { TestRepo } from '@refit/testbed';
import type { Shape } from './shapes';

/** One upgrade of one new repository. */
export interface Trial {
  /** Below zero for the undisturbed upgrades that the others are compared with. */
  number: number;
  shape: Shape;
  remote: TestRepo;
  /** The repository as Refit reaches it. */
  repo: Repo;
  /** Its first commit, which no other trial has. */
  root: string;
}
