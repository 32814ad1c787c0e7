// A small repository on Kubernetes 1.30. Each file gives one built-in step.

export function dockerfile(version: string): string {
  return `FROM alpine:3.20\nARG KUBECTL_VERSION=v${version}\nRUN wget https://dl.k8s.io/release/$KUBECTL_VERSION/bin/linux/amd64/kubectl\n`;
}

export function eksCluster(minor: string): string {
  return `resource "aws_eks_cluster" "ci" {\n  name    = "ci"\n  version = "${minor}"\n}\n`;
}

export const KUBECTL = { Dockerfile: dockerfile('1.30.2') };
export const TERRAFORM = { 'infra/main.tf': eksCluster('1.30') };
export const DOC_LINKS = {
  'docs/pods.md':
    'See [Pod](https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.30/#pod-v1-core).\n',
};
