# Rendered from manifests/chart by scripts/manifests. Set the image before you apply it.
---
# Source: rolecall/templates/namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
    # Only this level allows the host's network. In every other respect the pods meet `restricted`.
    pod-security.kubernetes.io/enforce: privileged
