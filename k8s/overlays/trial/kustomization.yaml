# One replica of everything, with its own stores, for a cluster on a laptop. The stores have no replicas or backups.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pressmark

resources:
  - ../../base
  - postgresql.yaml
  - redis.yaml
  - s3.yaml
  - network-policies.yaml

images:
  - {name: pressmark, newTag: local}

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - PRESSMARK_BLOB_URL=s3://pressmark/blobs
      - AWS_ENDPOINT_URL=http://s3:8333
      - AWS_REGION=us-east-1

patches:
  - target: {kind: Deployment, labelSelector: "app.kubernetes.io/component in (server, worker)"}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests, value: {cpu: 100m, memory: 256Mi}}
  - target: {kind: NetworkPolicy, name: to-stores}
    patch: |
      - op: replace
        path: /spec/egress
        value:
          - to: [{podSelector: {matchLabels: {app.kubernetes.io/component: store}}}]
