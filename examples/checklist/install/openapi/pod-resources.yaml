---
# Generated from Kubernetes v1.33 by `make gen-embedded-openapi`. DO NOT EDIT.
apiVersion: v1
kind: ConfigMap
metadata:
  name: arcade-openapi
data:
  resourceFields: '["claims","limits","requests"]'
