apiVersion: v1
kind: Namespace
metadata:
  name: pressmark
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# It has no rights in the cluster. Bind a cloud identity to it in place of the S3 keys.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pressmark
automountServiceAccountToken: false
