import type { Subject } from './verdict';

/** A way of writing a version that leaves no doubt whose it is. */
export interface Shape {
  subject: Subject;
  reason: string;
  /** Matches the end of the command before the version. */
  before: RegExp;
  after?: RegExp;
}

export const DOC_LINKS: Shape[] = [
  {
    subject: 'doc-link',
    reason: 'a link to the Kubernetes API reference',
    before: /\/generated\/kubernetes-api\/$/,
  },
  {
    subject: 'doc-link',
    reason: "a link to one release's Kubernetes docs",
    before: /\/\/$/,
    after: /^\.docs\.kubernetes\.io/,
  },
];

export const SHAPES: Shape[] = [
  {
    subject: 'kind-image',
    reason: 'a kind node image',
    before: /(?:kindest\/node(?:-\w+)?|kind[-_]node):$/,
  },
  {
    subject: 'distribution',
    reason: 'a k3s or RKE2 release',
    before: /(?:^|\W)$/,
    after: /^[-+](?:k3s|rke2r)\d/,
  },
  {
    subject: 'kubectl',
    reason: 'an official kubectl image',
    before: /(?:k8s\.io|k8s\.gcr\.io)\/kubectl:$/,
  },
  {
    subject: 'kubectl-image',
    reason: 'a kubectl image',
    before: /(?:\/[\w-]*kubectl|alpine\/k8s):$/,
  },
  {
    subject: 'kubernetes',
    reason: 'an image of a Kubernetes component',
    before:
      /\/(?:kube-(?:apiserver|proxy|scheduler|controller-manager)|kubelet|hyperkube|conformance)(?:-\w+64)?:$/,
  },
  {
    subject: 'own-patches',
    reason: 'a tool that is released for each Kubernetes minor',
    before: /\/cluster-autoscaler[:-]$|cri-tools\/releases\/download\/$|\/crictl-$/,
  },
  {
    subject: 'kubectl',
    reason: 'a kubectl download',
    before: /(?:dl\.k8s\.io|kubernetes-release|amazon-eks[\w.-]*)\/(?:release\/)?$/,
    after: /kubectl|kubernetes-client/,
  },
  {
    subject: 'kubernetes',
    reason: 'a Kubernetes download',
    before:
      /(?:dl\.k8s\.io|kubernetes-release)\/(?:release\/)?(?:stable-)?$|pkgs\.k8s\.io\/core:\/stable:\/$/,
  },
  {
    subject: 'kubernetes',
    reason: "Kubernetes' OpenAPI description",
    before: /kubernetes\/kubernetes\/(?:raw\/)?(?:refs\/\w+\/)?(?:release-)?$/,
    after: /^\/api\/openapi-spec/,
  },
  {
    subject: 'kubernetes',
    reason: "the path of EKS's node images",
    before: /\/eks\/optimized-ami\/$|\/bottlerocket\/aws-k8s-$/,
  },
  {
    subject: 'kubernetes',
    reason: 'a badge',
    before:
      /shields\.io\/badge\/[^/\s)]*(?:kubernetes|k8s)(?:[-_|\d.v]|%\w\w|versions?|support(?:ed)?)*$/i,
  },
  {
    subject: 'kubectl',
    reason: 'the version in a command that installs kubectl',
    before: /(?:aks +install-cli|install +kubernetes-cli)[^|;&]*--(?:client-)?version[= ]+["']?$/,
  },
  {
    subject: 'own-patches',
    reason: "envtest's Kubernetes version",
    before: /envtest\S* +use +(?:-\S+ +(?:[^\s-]\S* +)?)*["']?$|\/(?:kubebuilder-tools|envtest)-$/i,
  },
  {
    subject: 'own-patches',
    reason: "the folder of envtest's binaries",
    before: /Sprintf\("$/,
    after: /^-%s-%s", runtime\.GOOS/,
  },
  {
    subject: 'kubernetes',
    reason: 'a release of GKE',
    before: /["' =]$/,
    after: /^-gke\.\d/,
  },
  {
    subject: 'minikube',
    reason: "minikube's Kubernetes version",
    before: /minikube.*--kubernetes-version[= ]+["']?$/i,
  },
  {
    subject: 'distribution',
    reason: 'a Kubernetes snap channel',
    before: /(?:microk8s|kubectl|k8s)\b.*--channel[= ]+["']?$/,
  },
  {
    subject: 'kubernetes',
    reason: 'the version in a command that manages a cluster',
    before:
      /(?:eksctl +(?:create|upgrade)|aws +eks +\w+-cluster|doctl +(?:kubernetes|k8s)|az +aks|kops +create)[^|;&]*\s(?:--version|-k)[= ]+["']?$|upgrade-k8s[^|;&]*--to[= ]+$|kubernetes-version[= ]+stable-$/,
  },
];

/** Terraform resources and Kubernetes objects whose `version` is the cluster's. */
export const CLUSTER_OBJECT =
  /^(?:aws_eks_(?:cluster|node_group)|google_container_\w+|\w+_kubernetes(?:_cluster|(?:_service)?_versions|_node_pool)?|scaleway_k8s_cluster|ovh_cloud_project_kube|exoscale_sks_cluster|(?:eks_|self_)?(?:managed_?)?node_?(?:pools|groups)|\w*ControlPlane|controlPlane|Machine(?:Deployment|Pool|Set)?|topology|ClusterConfig|AWS::EKS::(?:Cluster|Nodegroup))$/i;
