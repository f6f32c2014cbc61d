# Servers and workers refuse tables that are behind their release, and are restarted until this has run.
apiVersion: batch/v1
kind: Job
metadata:
  name: migration
  labels: &labels {app.kubernetes.io/name: migration, app.kubernetes.io/component: migration}
spec:
  backoffLimit: 10
  # A job cannot be changed. Once this one has gone, the next release can bring its own.
  ttlSecondsAfterFinished: 300
  template:
    metadata:
      labels: *labels
    spec:
      restartPolicy: OnFailure
      containers:
        - name: pressmark
          args: [migrate]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
