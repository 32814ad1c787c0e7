import type { PinKind, Provider } from '@refit/model';
import type { Mention } from '../mentions';

/** What a version is the version of. It decides which values exist. */
export type Subject =
  | 'kubernetes'
  | 'kubectl'
  | 'kubectl-image'
  | 'kind-image'
  | 'minikube'
  /** k3s, RKE2, k0s or MicroK8s. */
  | 'distribution'
  /** A tool that shares Kubernetes' minors and counts its own patches. */
  | 'own-patches'
  | 'doc-link'
  /** A Go module that is tagged `v0.N.P` with each Kubernetes `1.N.P`. */
  | 'module';

export interface Clue {
  subject: Subject;
  reason: string;
}

export interface Verdict extends Clue {
  /**
   * `if-current` is a pin only where the rest of the repository is on that minor; `if-window`
   * only in a list that repeats the window; `if-same` only where a pin has that very patch.
   */
  standing: 'pin' | 'if-current' | 'if-window' | 'if-same' | 'unsure';
  /** The kind that the user gave it. */
  kind?: PinKind;
}

export interface Pin extends Mention, Clue {
  /** The Kubernetes minor that it stands for: 29 for `1.29.3` and `v0.29.3`. */
  minor: number;
  kind: PinKind;
  provider?: Provider;
}
