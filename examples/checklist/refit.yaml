# yaml-language-server: $schema=../../refit.schema.json
gate: { approvals: 1 }

# terraform, kubectl, docs, dev-clusters, client-go, doc-links and api-docs are built in.
steps:
  prow-cluster:
    title: Move the Prow cluster to the new version
    needs: [terraform]
    terraform: build/terraform/prow
    secrets: [TF_VAR_state_dir]

  e2e-cluster:
    title: Move the e2e cluster to the new version
    needs: [terraform]
    terraform: build/terraform/e2e
    secrets: [TF_VAR_state_dir]

  embedded-openapi:
    title: Regenerate the embedded OpenAPI and install.yaml
    needs: [client-go]
    setup: build/scratch-cluster.sh up
    run:
      - make -C build gen-embedded-openapi
      - make -C build gen-install
    verify: grep -q "Kubernetes v$REFIT_TO" install/yaml/install.yaml
    teardown: build/scratch-cluster.sh down

  publish:
    needs: [docs, api-docs, embedded-openapi, e2e-cluster]
    manual: Approve this when the release goes out.
