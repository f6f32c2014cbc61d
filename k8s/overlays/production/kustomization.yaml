# Replicas and autoscaling, on a PostgreSQL, Redis and S3 of your own. Change the image, bucket and host.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pressmark

resources:
  - ../../base
  - scaling-by-cpu.yaml
  - scaling-by-queue.yaml

images:
  - {name: pressmark, newName: registry.example.org/pressmark, newTag: 0.3.0}

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - PRESSMARK_BLOB_URL=s3://your-bucket/pressmark
      - AWS_REGION=eu-west-1

patches:
  - target: {kind: Ingress}
    patch: |
      - {op: add, path: /spec/rules/0/host, value: pressmark.example.org}
      - {op: add, path: /spec/tls, value: [{hosts: [pressmark.example.org], secretName: pressmark-tls}]}
