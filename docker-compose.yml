# stormplan on one Docker host. docs/containers.md has the steps, and the settings for `.env`.
name: stormplan

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 2g
  networks: [inside]
  logging: { driver: local }

x-service: &service
  <<: *confined
  # Built here or loaded from a file: whatever a public registry holds by that name is not ours.
  pull_policy: never
  init: true
  stop_grace_period: 20s
  env_file: deploy/config/services.env
  secrets: [ca.crt, services.crt, services.key, service-token, nats-url]

x-with-redis: &with-redis
  secrets: [ca.crt, services.crt, services.key, service-token, nats-url, redis-url]
  environment: &redis-url
    STORMPLAN_REDIS_URL_FILE: /run/secrets/redis-url

x-web: &web
  STORMPLAN_HTTP_CERT: /run/secrets/web.crt
  STORMPLAN_HTTP_KEY: /run/secrets/web.key

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile

x-hosting: &hosting
  <<: *confined
  image: stormplan/hosting:0.1.0
  pull_policy: never
  healthcheck: { disable: true }

services:
  gateway:
    <<: [*with-redis, *service]
    image: stormplan/gateway:0.1.0
    build: { <<: *build, args: { IMAGE: gateway } }
    command: [serve, gateway]
    environment:
      <<: *redis-url
      # For `docker compose exec gateway stormplan status`.
      STORMPLAN_SERVER: localhost:50051
      STORMPLAN_TOKEN_FILE: /data/secrets/admin-token
    volumes: ["gateway:/data"]
    networks: [inside, outside]
    ports: ["${STORMPLAN_LISTEN:-127.0.0.1}:50051:50051"]

  desk:
    <<: *service
    image: stormplan/desk:0.1.0
    build: { <<: *build, args: { IMAGE: desk } }
    command: [serve, desk, --http-port=8443]
    environment:
      <<: *web
      STORMPLAN_CONSOLE_URL: https://${STORMPLAN_NAME:-localhost}:8443/
      STORMPLAN_DATABASE_URL_FILE: /run/secrets/database-url
      STORMPLAN_MESSAGE_DAYS:
      STORMPLAN_NEW_ADMIN:
    secrets:
      [ca.crt, services.crt, services.key, service-token, nats-url, database-url, web.crt, web.key]
    networks: [inside, outside, record]
    ports: ["${STORMPLAN_LISTEN:-127.0.0.1}:8443:8443"]
    mem_limit: 4g
    depends_on: { postgres: { condition: service_healthy } }

  ingest:
    <<: *service
    image: stormplan/ingest:0.1.0
    build: { <<: *build, args: { IMAGE: ingest } }
    command: [serve, ingest, --http-port=8444]
    environment:
      <<: [*redis-url, *web]
      STORMPLAN_MESSAGE_DAYS:
    secrets:
      [ca.crt, services.crt, services.key, service-token, nats-url, redis-url, web.crt, web.key]
    volumes: ["ingest:/data"]
    networks: [inside, outside]
    ports: ["${STORMPLAN_LISTEN:-127.0.0.1}:8444:8444"]

  extractor:
    <<: *service
    image: stormplan/extractor:0.1.0
    build: { <<: *build, args: { IMAGE: extractor } }
    command: [serve, extractor]
    environment:
      STORMPLAN_EXTRACTOR_THREADS: ${STORMPLAN_EXTRACTOR_THREADS:-2}
    labels:
      stormplan.autoscale: ${COMPOSE_PROJECT_NAME}
    mem_limit: 4g

  compiler:
    <<: *service
    image: stormplan/compiler:0.1.0
    build: { <<: *build, args: { IMAGE: compiler } }
    command: [serve, compiler]

  planner:
    <<: *service
    image: stormplan/planner:0.1.0
    build: { <<: *build, args: { IMAGE: planner } }
    command: [serve, planner]
    mem_limit: 6g

  recognizer:
    <<: [*with-redis, *service]
    image: stormplan/recognizer:0.1.0
    build: { <<: *build, args: { IMAGE: recognizer } }
    command: [serve, recognizer]

  advisor:
    <<: *service
    image: stormplan/advisor:0.1.0
    build:
      <<: *build
      args: { IMAGE: advisor, ADVISOR_MODELS: "${STORMPLAN_ADVISOR_MODELS:-yes}" }
    command: [serve, advisor]

  cloner:
    <<: *service
    image: stormplan/cloner:0.1.0
    build: { <<: *build, args: { IMAGE: cloner } }
    command: [serve, cloner]

  nats:
    <<: *confined
    image: nats:2.15-alpine
    user: "10001:10001"
    command: [nats-server, --config, /etc/nats/nats.conf]
    secrets: [nats-auth, nats.crt, nats.key]
    volumes: ["nats:/var/tmp", "./deploy/config/nats.conf:/etc/nats/nats.conf:ro,z"]
    mem_limit: 4g
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 10s
      start_period: 2m

  redis:
    <<: *confined
    image: redis:8.2
    user: "999:999"
    command: [redis-server, /etc/stormplan/redis.conf]
    secrets: [redis-auth, redis.crt, redis.key]
    volumes: ["./deploy/config/redis.conf:/etc/stormplan/redis.conf:ro,z"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli --tls --insecure ping | grep -q NOAUTH"]
      interval: 10s

  postgres:
    <<: *confined
    image: postgres:17-trixie
    user: "999:999"
    command: [sh, /etc/stormplan/postgres.sh]
    environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres-password
      POSTGRES_INITDB_ARGS: --data-checksums
    secrets: [postgres-password, postgres.crt, postgres.key]
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/config/postgres.sh:/etc/stormplan/postgres.sh:ro,z
      - ./deploy/config/pg_hba.conf:/etc/stormplan/pg_hba.conf:ro,z
      - ./deploy/config/postgres-role.sql:/docker-entrypoint-initdb.d/role.sql:ro,z
    tmpfs: ["/tmp:mode=1777", "/run/postgresql:mode=1777"]
    shm_size: 256m
    mem_limit: 4g
    stop_grace_period: 60s
    networks: [record]
    healthcheck:
      # By TCP, which the image's first, temporary server does not listen on.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, stormplan, -d, stormplan]
      interval: 5s
      start_period: 2m

  secrets:
    <<: *hosting
    profiles: [setup]
    build: { <<: *build, args: { IMAGE: hosting } }
    restart: "no"
    entrypoint: [stormplan, secrets, /deploy/secrets, "--host=${STORMPLAN_NAME:-localhost}"]
    working_dir: /deploy
    volumes: ["./deploy:/deploy:z"]

  # It works beside the plain extractor, which goes on if the GPU fails.
  extractor-gpu:
    <<: *service
    profiles: [gpu]
    image: stormplan/extractor-gpu:0.1.0
    build: { <<: *build, args: { IMAGE: extractor-gpu } }
    command: [serve, extractor]
    environment:
      STORMPLAN_DEVICE: cuda
    networks: { inside: { aliases: [extractor] } }
    mem_limit: 8g
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu, compute, utility] }]

  autoscale:
    <<: *hosting
    profiles: [autoscale]
    command:
      - autoscale
      - --socket=/run/docker.sock
      - --server=gateway:50051
      - --group=${COMPOSE_PROJECT_NAME}
      - --max=${STORMPLAN_MAX_EXTRACTORS:-4}
    environment:
      STORMPLAN_TLS_CA: /run/secrets/ca.crt
      STORMPLAN_TOKEN_FILE: /run/secrets/service-token
    secrets: [ca.crt, service-token]
    volumes: ["/var/run/docker.sock:/run/docker.sock"]
    group_add: ["${DOCKER_GID:-10001}"]

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    user: "65534:65534"
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.size=2GB
    secrets: [ca.crt]
    volumes:
      - prometheus:/prometheus
      - ./deploy/monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro,z
      - ./deploy/monitoring/alarms.yml:/etc/prometheus/alarms.yml:ro,z
    networks: [inside, outside]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.4.13
    user: "472:0"
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
      GF_SECURITY_COOKIE_SECURE: "true"
      GF_SERVER_PROTOCOL: https
      GF_SERVER_CERT_FILE: /run/secrets/web.crt
      GF_SERVER_CERT_KEY: /run/secrets/web.key
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboard.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    secrets: [grafana-password, web.crt, web.key]
    volumes:
      - grafana:/var/lib/grafana
      - ./deploy/monitoring/dashboard.json:/etc/grafana/dashboard.json:ro,z
      - ./deploy/monitoring/datasource.yml:/etc/grafana/provisioning/datasources/stormplan.yml:ro,z
    tmpfs: ["/tmp:mode=1777"]
    networks: [inside, outside]
    ports: ["${STORMPLAN_LISTEN:-127.0.0.1}:3000:3000"]
    healthcheck:
      test: [CMD, curl, -fsk, -o, /dev/null, "https://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 1m

networks:
  inside: { internal: true }
  record: { internal: true }
  outside: {}

volumes: { gateway: {}, grafana: {}, ingest: {}, nats: {}, postgres: {}, prometheus: {} }

secrets:
  ca.crt: { file: deploy/secrets/ca.crt }
  database-url: { file: deploy/secrets/database-url }
  grafana-password: { file: deploy/secrets/grafana-password }
  nats-auth: { file: deploy/secrets/nats-auth }
  nats-url: { file: deploy/secrets/nats-url }
  nats.crt: { file: deploy/secrets/nats.crt }
  nats.key: { file: deploy/secrets/nats.key }
  postgres-password: { file: deploy/secrets/postgres-password }
  postgres.crt: { file: deploy/secrets/postgres.crt }
  postgres.key: { file: deploy/secrets/postgres.key }
  redis-auth: { file: deploy/secrets/redis-auth }
  redis-url: { file: deploy/secrets/redis-url }
  redis.crt: { file: deploy/secrets/redis.crt }
  redis.key: { file: deploy/secrets/redis.key }
  service-token: { file: deploy/secrets/service-token }
  services.crt: { file: deploy/secrets/services.crt }
  services.key: { file: deploy/secrets/services.key }
  web.crt: { file: deploy/secrets/web.crt }
  web.key: { file: deploy/secrets/web.key }
