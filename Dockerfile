# An image for `refit worker`. It has never been built: docs/install.md says what was tested.
FROM node:24-bookworm-slim AS pack
WORKDIR /source
COPY . .
RUN npm ci --no-audit --no-fund && npm pack --pack-destination /tmp

FROM golang:1.26-bookworm AS go

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git make openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=go /usr/local/go /usr/local/go
RUN --mount=from=pack,source=/tmp,target=/packed \
  npm install --global --no-audit --no-fund /packed/refit-*.tgz && npm cache clean --force

ENV PATH=/usr/local/go/bin:$PATH \
  GOTOOLCHAIN=auto \
  REFIT_HOME=/home/node/refit
USER node
WORKDIR /home/node
EXPOSE 8080
# tini collects the processes that a step's commands leave behind.
ENTRYPOINT ["tini", "--", "refit"]
CMD ["worker", "--listen", "0.0.0.0:8080"]
