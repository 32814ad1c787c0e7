KIND_IMAGE ?= kindest/node:v1.33.4
MINIKUBE_KUBERNETES_VERSION ?= v1.33.4

.PHONY: build api-docs kind-cluster minikube-cluster

build:
	go build ./...

api-docs:
	awk -f hack/api-docs.awk hack/api-docs.conf api/v1/types.go > docs/api.md

kind-cluster:
	kind create cluster --name curfew --image $(KIND_IMAGE)

minikube-cluster:
	minikube start --profile curfew --kubernetes-version $(MINIKUBE_KUBERNETES_VERSION)
