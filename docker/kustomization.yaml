# Gives k8s/base the compose file's routes. Kustomize reads no file from outside a kustomization's own folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: gateway
    files: [nginx.conf, listen.conf]
