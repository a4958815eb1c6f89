# docs/deployment.md is the manual.
name: bridgeflow

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-bridgeflow: &bridgeflow
  <<: *service
  build: .
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  stop_grace_period: 15s
  volumes:
    - ./bridges:/app/bridges:ro
  env_file:
    - path: .env
      required: false
  environment:
    DB_URL: postgres://bridgeflow@postgres:5432/bridgeflow
    PGPASSWORD: ${BRIDGEFLOW_DB_PASSWORD:?Set it in .env, as .env.example shows}
    TEMPORAL_ADDRESS: ${TEMPORAL_ADDRESS:-temporal:7233}
    TEMPORAL_UI_URL: ${TEMPORAL_UI_URL:-http://localhost:8233}
    # A proxy on the host reaches the API from Docker's private network.
    TRUST_PROXY: ${TRUST_PROXY:-loopback, uniquelocal}
    # What .env says of these is meant for the host, or for other services.
    HOST: 0.0.0.0
    PORT: 3000
    WORKER_HEALTH_PORT: 3000
    BRIDGES_DIR: /app/bridges
    POSTGRES_PASSWORD: ""
    TEMPORAL_DB_PASSWORD: ""
  depends_on:
    migrate:
      condition: service_completed_successfully

x-temporal-job: &temporal-job
  image: temporalio/admin-tools:1.31.2
  volumes:
    - ./deploy:/deploy:ro

services:
  postgres:
    <<: *service
    image: postgres:18.3
    # Temporal takes up to 120 connections, a worker 22 and an API process 13.
    command: [postgres, -c, max_connections=400, -c, shared_buffers=512MB]
    shm_size: 512mb
    stop_grace_period: 1m
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, as .env.example shows}
      BRIDGEFLOW_DB_PASSWORD: ${BRIDGEFLOW_DB_PASSWORD:?Set it in .env, as .env.example shows}
      TEMPORAL_DB_PASSWORD: ${TEMPORAL_DB_PASSWORD:?Set it in .env, as .env.example shows}
    volumes:
      - postgres:/var/lib/postgresql
      - ./deploy/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    ports:
      - 127.0.0.1:15432:5432
    healthcheck:
      # Over TCP, which stays closed until the databases are made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      timeout: 5s
      start_period: 1m

  temporal-schema:
    <<: *temporal-job
    command: [sh, /deploy/temporal-schema.sh]
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: 5432
      SQL_USER: temporal
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD}
    depends_on:
      postgres:
        condition: service_healthy

  temporal:
    <<: *service
    image: temporalio/server:1.31.2
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /deploy/temporal.yml
      LOG_LEVEL: warn
    volumes:
      - ./deploy:/deploy:ro
    depends_on:
      temporal-schema:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      timeout: 5s
      start_period: 2m

  temporal-namespace:
    <<: *temporal-job
    command: [sh, /deploy/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: ${TEMPORAL_NAMESPACE:-default}
    depends_on:
      temporal:
        condition: service_healthy

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.52.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: ${TEMPORAL_NAMESPACE:-default}
      # It is served without TLS, and some browsers would drop the cookie that its buttons need.
      TEMPORAL_CSRF_COOKIE_INSECURE: "true"
    ports:
      - 127.0.0.1:8233:8080
    depends_on:
      temporal:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
      timeout: 5s
      start_period: 30s

  migrate:
    <<: *bridgeflow
    command: [migrate]
    restart: "no"
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy
      temporal-namespace:
        condition: service_completed_successfully

  # This and the API have the image's health check.
  worker:
    <<: *bridgeflow
    command: [worker]
    scale: ${WORKERS:-1}

  api:
    <<: *bridgeflow
    command: [serve]
    ports:
      - 127.0.0.1:${PORT:-3000}:3000

volumes:
  postgres:
