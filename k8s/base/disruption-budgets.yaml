# For what someone is waiting on. The other workers' jobs go on from their checkpoints in any pod.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: corpus
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: corpus}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: training
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: training}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: embedding
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: embedding}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: classification
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: classification}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: arrivals-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: arrivals-worker}
