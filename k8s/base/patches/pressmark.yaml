# What every pod of the Pressmark image has.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      serviceAccountName: pressmark
      # A Service named pressmark would set PRESSMARK_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: pressmark
          image: pressmark
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: PRESSMARK_DATABASE_URL
              valueFrom: {secretKeyRef: {name: pressmark, key: database-url}}
            - name: PRESSMARK_BROKER_URL
              valueFrom: {secretKeyRef: {name: pressmark, key: broker-url}}
            - name: PRESSMARK_SERVICE_KEY
              valueFrom: {secretKeyRef: {name: pressmark, key: service-key}}
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: pressmark, key: s3-key-id, optional: true}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: pressmark, key: s3-secret, optional: true}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {ephemeral-storage: 2Gi}
          volumeMounts:
            - {name: scratch, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # Room for the 4 GB of cached artefacts, and for an upload of 8 GB, which is there twice on its way to S3.
        - name: scratch
          emptyDir: {sizeLimit: 24Gi}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
