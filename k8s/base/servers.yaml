# The four HTTP services. patches/ adds what they have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: corpus
  labels: {app.kubernetes.io/name: corpus, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: corpus}
  template:
    metadata:
      labels: {app.kubernetes.io/name: corpus, app.kubernetes.io/component: server}
    spec:
      containers:
        - name: pressmark
          args: [run, corpus]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: corpus
spec:
  selector: {app.kubernetes.io/name: corpus}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: training
  labels: {app.kubernetes.io/name: training, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: training}
  template:
    metadata:
      labels: {app.kubernetes.io/name: training, app.kubernetes.io/component: server}
    spec:
      containers:
        - name: pressmark
          args: [run, training]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            # As the worker's. It uses far less, but refuses a model whose training would not fit this limit.
            limits: {memory: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: training
spec:
  selector: {app.kubernetes.io/name: training}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: embedding
  labels: {app.kubernetes.io/name: embedding, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: embedding}
  template:
    metadata:
      labels: {app.kubernetes.io/name: embedding, app.kubernetes.io/component: server}
    spec:
      containers:
        - name: pressmark
          args: [run, embedding]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: embedding
spec:
  selector: {app.kubernetes.io/name: embedding}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: classification
  labels: {app.kubernetes.io/name: classification, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: classification}
  template:
    metadata:
      labels: {app.kubernetes.io/name: classification, app.kubernetes.io/component: server}
    spec:
      containers:
        - name: pressmark
          args: [run, classification, console]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: classification
spec:
  selector: {app.kubernetes.io/name: classification}
  ports:
    - {name: http, port: 8000, targetPort: http}
