import type { Minor } from '@refit/model';

/** The versions through which some kinds have passed. */
export interface Lineage {
  kinds: string[];
  /** The first release that no longer serves each version. */
  removed: Record<string, Minor>;
  /** The first release that serves each version that replaces them, oldest first. */
  successors: Record<string, Minor>;
  /** What a person must do, where Refit has no conversion. */
  advice?: string;
}

function promoted(
  group: string,
  kinds: string[],
  removed: Record<string, Minor>,
  v1Since: Minor,
): Lineage {
  const versions = Object.entries(removed).map(([name, minor]) => [`${group}/${name}`, minor]);
  return { kinds, removed: Object.fromEntries(versions), successors: { [`${group}/v1`]: v1Since } };
}

/**
 * Up to 1.32, the beta versions are those of Kubernetes' Deprecated API Migration Guide. Later ones
 * and the alphas follow `APILifecycleRemoved` in k8s.io/api, or the release that deleted the package.
 */
export const LINEAGES: Lineage[] = [
  {
    kinds: ['Deployment', 'DaemonSet', 'ReplicaSet'],
    removed: { 'extensions/v1beta1': '1.16', 'apps/v1beta1': '1.16', 'apps/v1beta2': '1.16' },
    successors: { 'apps/v1': '1.9' },
  },
  promoted(
    'apps',
    ['StatefulSet', 'ControllerRevision'],
    { v1beta1: '1.16', v1beta2: '1.16' },
    '1.9',
  ),
  {
    kinds: ['NetworkPolicy'],
    removed: { 'extensions/v1beta1': '1.16' },
    successors: { 'networking.k8s.io/v1': '1.8' },
  },
  {
    kinds: ['PodSecurityPolicy'],
    removed: { 'extensions/v1beta1': '1.16', 'policy/v1beta1': '1.25' },
    successors: { 'policy/v1beta1': '1.10' },
    advice:
      'Choose a Pod Security Admission level for the namespace, or a policy engine, then delete it.',
  },
  {
    kinds: ['AuditSink'],
    removed: { 'auditregistration.k8s.io/v1alpha1': '1.19' },
    successors: {},
    advice: "Configure the API server's audit webhook, then delete it.",
  },
  {
    kinds: ['PodPreset'],
    removed: { 'settings.k8s.io/v1alpha1': '1.20' },
    successors: {},
    advice: 'Move its settings into the pods or a mutating webhook, then delete it.',
  },
  {
    kinds: ['Ingress'],
    removed: { 'extensions/v1beta1': '1.22', 'networking.k8s.io/v1beta1': '1.22' },
    successors: { 'networking.k8s.io/v1': '1.19' },
  },
  promoted('networking.k8s.io', ['IngressClass'], { v1beta1: '1.22' }, '1.19'),
  promoted(
    'admissionregistration.k8s.io',
    ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
    { v1beta1: '1.22' },
    '1.16',
  ),
  promoted('apiextensions.k8s.io', ['CustomResourceDefinition'], { v1beta1: '1.22' }, '1.16'),
  promoted('apiregistration.k8s.io', ['APIService'], { v1beta1: '1.22' }, '1.10'),
  promoted('authentication.k8s.io', ['TokenReview'], { v1beta1: '1.22' }, '1.6'),
  promoted(
    'authorization.k8s.io',
    [
      'SubjectAccessReview',
      'LocalSubjectAccessReview',
      'SelfSubjectAccessReview',
      'SelfSubjectRulesReview',
    ],
    { v1beta1: '1.22' },
    '1.6',
  ),
  promoted('certificates.k8s.io', ['CertificateSigningRequest'], { v1beta1: '1.22' }, '1.19'),
  promoted('coordination.k8s.io', ['Lease'], { v1beta1: '1.22' }, '1.14'),
  // The alphas of RBAC and scheduling outlived 1.22 only behind --runtime-config.
  promoted(
    'rbac.authorization.k8s.io',
    ['Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding'],
    { v1alpha1: '1.22', v1beta1: '1.22' },
    '1.8',
  ),
  promoted('scheduling.k8s.io', ['PriorityClass'], { v1alpha1: '1.22', v1beta1: '1.22' }, '1.14'),
  promoted('storage.k8s.io', ['CSIDriver'], { v1beta1: '1.22' }, '1.19'),
  promoted('storage.k8s.io', ['CSINode'], { v1beta1: '1.22' }, '1.17'),
  promoted('storage.k8s.io', ['StorageClass'], { v1beta1: '1.22' }, '1.6'),
  promoted('storage.k8s.io', ['VolumeAttachment'], { v1alpha1: '1.24', v1beta1: '1.22' }, '1.13'),
  {
    kinds: ['CronJob'],
    removed: { 'batch/v2alpha1': '1.21', 'batch/v1beta1': '1.25' },
    successors: { 'batch/v1beta1': '1.8', 'batch/v1': '1.21' },
  },
  promoted('discovery.k8s.io', ['EndpointSlice'], { v1beta1: '1.25' }, '1.21'),
  promoted('events.k8s.io', ['Event'], { v1beta1: '1.25' }, '1.19'),
  promoted('node.k8s.io', ['RuntimeClass'], { v1beta1: '1.25' }, '1.20'),
  promoted('policy', ['PodDisruptionBudget'], { v1beta1: '1.25' }, '1.21'),
  {
    kinds: ['HorizontalPodAutoscaler'],
    removed: { 'autoscaling/v2beta1': '1.25', 'autoscaling/v2beta2': '1.26' },
    successors: { 'autoscaling/v2beta2': '1.12', 'autoscaling/v2': '1.23' },
  },
  promoted('storage.k8s.io', ['CSIStorageCapacity'], { v1alpha1: '1.24', v1beta1: '1.27' }, '1.24'),
  {
    kinds: ['FlowSchema', 'PriorityLevelConfiguration'],
    removed: {
      'flowcontrol.apiserver.k8s.io/v1beta1': '1.26',
      'flowcontrol.apiserver.k8s.io/v1beta2': '1.29',
      'flowcontrol.apiserver.k8s.io/v1beta3': '1.32',
    },
    successors: {
      'flowcontrol.apiserver.k8s.io/v1beta2': '1.23',
      'flowcontrol.apiserver.k8s.io/v1beta3': '1.26',
      'flowcontrol.apiserver.k8s.io/v1': '1.29',
    },
  },
  promoted(
    'authentication.k8s.io',
    ['SelfSubjectReview'],
    { v1alpha1: '1.32', v1beta1: '1.33' },
    '1.28',
  ),
  promoted(
    'admissionregistration.k8s.io',
    ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
    { v1alpha1: '1.32', v1beta1: '1.34' },
    '1.30',
  ),
  promoted('networking.k8s.io', ['IPAddress', 'ServiceCIDR'], { v1beta1: '1.37' }, '1.33'),
  promoted(
    'storage.k8s.io',
    ['VolumeAttributesClass'],
    { v1alpha1: '1.35', v1beta1: '1.37' },
    '1.34',
  ),
  promoted('certificates.k8s.io', ['ClusterTrustBundle'], { v1alpha1: '1.37' }, '1.37'),
  promoted(
    'resource.k8s.io',
    ['DeviceClass', 'ResourceClaim', 'ResourceClaimTemplate', 'ResourceSlice'],
    { v1beta1: '1.38', v1beta2: '1.39' },
    '1.34',
  ),
];
