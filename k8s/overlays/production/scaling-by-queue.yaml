# pressmark_jobs counts queued and running jobs, so a worker that is busy still counts as needed.
# The cluster gets it from Prometheus through an adapter: see docs/deploying.md.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: corpus-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: corpus-worker}
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: External
      external:
        metric:
          name: pressmark_jobs
          selector:
            matchExpressions:
              - key: queue
                operator: In
                values:
                  - corpus.imports
                  - corpus.exports
                  - corpus.keywords
                  - corpus.vocabularies
        target: {type: AverageValue, averageValue: "2"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: training-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: training-worker}
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: External
      external:
        metric:
          name: pressmark_jobs
          selector:
            matchExpressions:
              - key: queue
                operator: In
                values:
                  - training.models
        target: {type: AverageValue, averageValue: "1"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: embedding-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: embedding-worker}
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: External
      external:
        metric:
          name: pressmark_jobs
          selector:
            matchExpressions:
              - key: queue
                operator: In
                values:
                  - embedding.bulk
        target: {type: AverageValue, averageValue: "4"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: classification-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: classification-worker}
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: External
      external:
        metric:
          name: pressmark_jobs
          selector:
            matchExpressions:
              - key: queue
                operator: In
                values:
                  - classification.building
                  - classification.bulk
                  - classification.reports
                  - classification.backlist
                  - classification.exports
                  - classification.llm
        target: {type: AverageValue, averageValue: "4"}
