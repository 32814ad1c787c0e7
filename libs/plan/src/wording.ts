import { isBuiltIn, type BuiltInStep } from '@refit/config';
import type { Minor } from '@refit/model';

export interface Wording {
  title: string;
  why: string;
}

function builtInWording(id: BuiltInStep, to: Minor): Wording {
  const wordings: Record<BuiltInStep, Wording> = {
    'removed-apis': {
      title: `Move off the APIs that Kubernetes ${to} no longer serves`,
      why: 'Manifests must be converted before any cluster moves. Each new API is one that the present clusters serve too.',
    },
    terraform: {
      title: `Update Terraform for Kubernetes ${to}`,
      why: 'Clusters that are created or updated from these files get the new version.',
    },
    kubectl: {
      title: `Update kubectl for Kubernetes ${to}`,
      why: 'kubectl is supported only within one minor of the cluster that it talks to.',
    },
    'dev-clusters': {
      title: `Update development clusters for Kubernetes ${to}`,
      why: 'Local and test clusters should run a version that the project supports.',
    },
    ci: {
      title: `Update CI for Kubernetes ${to}`,
      why: 'CI should test against the versions that the project supports.',
    },
    'client-go': {
      title: `Update client-go for Kubernetes ${to}`,
      why: 'The k8s.io modules are released in lockstep, and build only when they move together.',
    },
    'removed-apis-deferred': {
      title: `Finish moving off the APIs that Kubernetes ${to} no longer serves`,
      why: 'These conversions had to wait, because the old clusters did not serve the new APIs.',
    },
    'doc-links': {
      title: `Update links to the Kubernetes ${to} documentation`,
      why: 'Versioned links should lead to the documentation of a supported version.',
    },
    docs: {
      title: `Update the docs for Kubernetes ${to}`,
      why: 'The docs should name the versions that the project supports.',
    },
    'api-docs': {
      title: `Regenerate the API docs for Kubernetes ${to}`,
      why: 'The API reference is generated from Kubernetes types and links, which have moved.',
    },
    publish: {
      title: `Publish the docs for Kubernetes ${to}`,
      why: 'These keys describe the released project. Approve this when the release goes out.',
    },
  };
  return wordings[id];
}

/** A step's title and reason, unless `refit.yaml` gives them. */
export function wordingOf(id: string, to: Minor): Wording {
  if (isBuiltIn(id)) return builtInWording(id, to);
  // An id may be a noun or an order, and this reads well with both.
  const title = `Kubernetes ${to}: ${id.replace(/[-_]+/g, ' ')}`;
  return { title, why: "It is on this project's checklist." };
}
