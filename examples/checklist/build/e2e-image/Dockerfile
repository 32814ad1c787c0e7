FROM debian:12-slim

ADD --chmod=755 https://dl.k8s.io/release/v1.33.2/bin/linux/amd64/kubectl /usr/local/bin/kubectl
