# The scaled-out suite on one machine. docs/deploying.md says how to make the .env that holds its secrets.
name: pressmark

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging: {driver: local}

x-pressmark: &pressmark
  <<: *confined
  image: pressmark:local
  pull_policy: never
  init: true
  environment:
    PRESSMARK_DATABASE_URL: postgresql://pressmark:${POSTGRES_PASSWORD:?is not in docker/.env}@postgresql:5432/pressmark
    PRESSMARK_BROKER_URL: redis://:${REDIS_PASSWORD:?is not in docker/.env}@redis:6379/0
    PRESSMARK_SERVICE_KEY: ${SERVICE_KEY:?is not in docker/.env}
    PRESSMARK_BLOB_URL: s3://pressmark/blobs
    PRESSMARK_CORPUS_URL: http://corpus:8000
    PRESSMARK_TRAINING_URL: http://training:8000
    PRESSMARK_WEBHOOK_ALLOWED_HOSTS: ${WEBHOOK_ALLOWED_HOSTS:-}
    PRESSMARK_LLM_URL: ${LLM_URL:-}
    PRESSMARK_LLM_MODEL: ${LLM_MODEL:-}
    PRESSMARK_LLM_KEY: ${LLM_KEY:-}
    PRESSMARK_LLM_AT_ONCE: ${LLM_AT_ONCE:-4}
    PRESSMARK_LLM_CALLS_A_DAY: ${LLM_CALLS_A_DAY:-10000}
    PRESSMARK_LLM_TIMEOUT: ${LLM_TIMEOUT:-120}
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_REGION: us-east-1
    AWS_ACCESS_KEY_ID: pressmark
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?is not in docker/.env}
    NUMBA_CACHE_DIR: /kernels
  # Each container has a /data of its own, for scratch. They share only compiled kernels, to start sooner.
  volumes: [/data, kernels:/kernels]
  depends_on:
    migration: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
    s3: {condition: service_healthy}

x-worker: &worker
  <<: *pressmark
  stop_grace_period: 60s
  healthcheck:
    test: [CMD-SHELL, 'find "$$PRESSMARK_DATA_DIR/worker-alive" -mmin -2 | grep -q .']
    start_period: 10m

services:
  gateway:
    <<: *confined
    image: nginx:1.30-alpine
    user: "101:101"
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/pressmark/nginx.conf]
    ports: ["${LISTEN:-127.0.0.1:8000}:8080"]
    volumes:
      - ./nginx.conf:/etc/pressmark/nginx.conf:ro
      - ./listen.conf:/etc/pressmark/listen.conf:ro
      - ./upstreams.conf:/etc/pressmark/upstreams.conf:ro
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8080/ingress/alive"]
      interval: 5s
    stop_grace_period: 25s

  migration:
    <<: *pressmark
    # The image of all the others too.
    build: {context: .., dockerfile: docker/Dockerfile}
    pull_policy: build
    command: [migrate]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      postgresql: {condition: service_healthy}

  corpus:
    <<: *pressmark
    command: [run, corpus]
  training:
    <<: *pressmark
    command: [run, training]
  embedding:
    <<: *pressmark
    command: [run, embedding]
  classification:
    <<: *pressmark
    command: [run, classification, console]
    deploy: {replicas: 2}

  corpus-worker:
    <<: *worker
    command: [worker, corpus]
  training-worker:
    <<: *worker
    command: [worker, training]
    cpu_shares: 128
  embedding-worker:
    <<: *worker
    command: [worker, embedding]
    cpu_shares: 128
  classification-worker:
    <<: *worker
    command:
      - worker
      - classification.building
      - classification.bulk
      - classification.reports
      - classification.backlist
      - classification.exports
      - classification.llm
      - classification.rereading
    cpu_shares: 128
  arrivals-worker:
    <<: *worker
    command: [worker, classification.arrivals, classification.webhooks, classification.clearing]

  postgresql:
    <<: *confined
    image: postgres:17-alpine
    user: "70:70"
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: pressmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    volumes: [records:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, pressmark]
      interval: 2s
      start_period: 1m

  # It only delivers wake-ups, so it keeps nothing.
  redis:
    <<: *confined
    image: valkey/valkey:8-alpine
    user: "999:999"
    command: [valkey-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 2s
      start_period: 1m

  # SeaweedFS makes the bucket at the first write. Only its S3 gateway listens outside the container.
  s3:
    <<: *confined
    image: chrislusf/seaweedfs:4.18
    # Whichever user the image gives /data to.
    cap_add: [DAC_OVERRIDE]
    entrypoint: [weed]
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: pressmark
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET}
    volumes: [blobs:/data]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      start_period: 2m

volumes:
  records:
  blobs:
  kernels:
