# What every worker has. It listens on no port, but touches a file every second once it has started.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: pressmark
          startupProbe:
            exec:
              command: [sh, -c, 'find "$PRESSMARK_DATA_DIR/worker-alive" -mmin -2 | grep -q .']
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            exec:
              command: [sh, -c, 'find "$PRESSMARK_DATA_DIR/worker-alive" -mmin -2 | grep -q .']
            periodSeconds: 30
            timeoutSeconds: 5
