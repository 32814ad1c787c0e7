kind-test-cluster:
	kind create cluster --name arcade --image kindest/node:v1.33.4 --wait 5m
