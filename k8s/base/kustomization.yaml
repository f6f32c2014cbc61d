apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../../docker
  - namespace.yaml
  - migration.yaml
  - servers.yaml
  - workers.yaml
  - gateway.yaml
  - disruption-budgets.yaml
  - network-policies.yaml

configMapGenerator:
  - name: settings
    literals:
      - PRESSMARK_CORPUS_URL=http://corpus:8000
      - PRESSMARK_TRAINING_URL=http://training:8000
  - name: gateway
    behavior: merge
    files: [upstreams.conf]

patches:
  - path: patches/server.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=server}
  - path: patches/worker.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=worker}
  - path: patches/pressmark.yaml
    target: {kind: Deployment|Job, labelSelector: "app.kubernetes.io/component in (server, worker, migration)"}
