#!/usr/bin/env bash
# Prints a ConfigMap with the fields of a container's resources, as the cluster describes them.
set -euo pipefail

get() { curl -fsS -K "$API_CURL_CONF" "$API_SERVER$1"; }

version=$(get /version | jq -r '"\(.major).\(.minor)"')
fields=$(get /openapi/v3/api/v1 |
  jq -c '.components.schemas["io.k8s.api.core.v1.ResourceRequirements"].properties | keys')

cat << END
---
# Generated from Kubernetes v$version by \`make gen-embedded-openapi\`. DO NOT EDIT.
apiVersion: v1
kind: ConfigMap
metadata:
  name: arcade-openapi
data:
  resourceFields: '$fields'
END
