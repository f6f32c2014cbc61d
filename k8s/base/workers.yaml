# The workers. A service's name stands for all its queues. patches/ adds what they have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: corpus-worker
  labels: {app.kubernetes.io/name: corpus-worker, app.kubernetes.io/component: worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: corpus-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: corpus-worker, app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: pressmark
          args: [worker, corpus]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 4Gi}
---
# Training takes its threads from the CPU limit. Keep the training server's memory limit equal to this one.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: training-worker
  labels: {app.kubernetes.io/name: training-worker, app.kubernetes.io/component: worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: training-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: training-worker, app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: pressmark
          args: [worker, training]
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "4", memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: embedding-worker
  labels: {app.kubernetes.io/name: embedding-worker, app.kubernetes.io/component: worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: embedding-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: embedding-worker, app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: pressmark
          args: [worker, embedding]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: classification-worker
  labels: {app.kubernetes.io/name: classification-worker, app.kubernetes.io/component: worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: classification-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: classification-worker, app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: pressmark
          args:
            - worker
            - classification.building
            - classification.bulk
            - classification.reports
            - classification.backlist
            - classification.exports
            - classification.llm
            - classification.rereading
          # The only pods that call the language model. Its address and name go in the ConfigMap `settings`.
          env:
            - name: PRESSMARK_LLM_KEY
              valueFrom: {secretKeyRef: {name: pressmark, key: llm-key, optional: true}}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 6Gi}
---
# Apart from the others, so that a new book never waits for a backlist.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: arrivals-worker
  labels: {app.kubernetes.io/name: arrivals-worker, app.kubernetes.io/component: worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: arrivals-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: arrivals-worker, app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: pressmark
          args: [worker, classification.arrivals, classification.webhooks, classification.clearing]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 4Gi}
