FROM golang:1.24 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -o /curfew ./cmd/curfew

FROM alpine:3.21
ARG KUBECTL_VERSION=v1.33.4
RUN wget -O /usr/local/bin/kubectl "https://dl.k8s.io/release/${KUBECTL_VERSION}/bin/linux/amd64/kubectl" \
    && chmod +x /usr/local/bin/kubectl
COPY --from=build /curfew /usr/local/bin/curfew
USER 65534
ENTRYPOINT ["curfew"]
