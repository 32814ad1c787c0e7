minikube-test-cluster:
	minikube start --kubernetes-version v1.33.4 -p arcade
