# Nothing gets in or out of any pod but DNS, and what the other policies allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: only-dns
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
# From anywhere, because an ingress controller may be in any namespace, on a node, or outside the cluster.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: gateway}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: server}
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-servers
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: server}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [gateway, server, worker]}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 8000}]
---
# Calls go one way: only corpus and training are called by other services.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: between-services
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [server, worker]}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [corpus, training]}
      ports: [{port: 8000}]
---
# PostgreSQL, PgBouncer, Redis, Sentinel and S3, anywhere. An overlay that knows their addresses should add `to`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-stores
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [server, worker, migration]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}, {port: 6432}, {port: 6379}, {port: 26379}, {port: 443}]
    # The agent of EKS Pod Identity, which gives a pod its credentials for S3.
    - to:
        - ipBlock: {cidr: 169.254.170.23/32}
        - ipBlock: {cidr: "fd00:ec2::23/128"}
      ports: [{port: 80}]
---
# A language model in the cluster, in any namespace, whose pods have this label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-language-model
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: classification-worker}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {pressmark/language-model: "true"}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: language-model
spec:
  podSelector:
    matchLabels: {pressmark/language-model: "true"}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: classification-worker}
---
# Webhooks' receivers, a hosted language model, and the hub that a named encoder comes from.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-public-addresses
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [arrivals-worker, classification-worker]}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
