# Copy reunion.env to .env beside this file, fill it in, then: docker compose up -d
name: reunion

x-reunion: &reunion
  image: reunion
  build: {context: ../.., dockerfile: deploy/production/Dockerfile}
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DATABASE_URL: postgresql://reunion:${POSTGRES_PASSWORD:?set it in .env}@postgres/reunion
    REDIS_URL: redis://:${VALKEY_PASSWORD:?set it in .env}@valkey/0
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    TRUSTED_PROXIES: "172.29.0.2,fd29:7265:756e::2"
  volumes: [data:/data]
  depends_on:
    upgrade: {condition: service_completed_successfully}
    valkey: {condition: service_started}

services:
  upgrade:
    <<: *reunion
    command: upgrade
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
  web:
    <<: *reunion
    command: serve --only web --host 0.0.0.0
  worker:
    <<: *reunion
    command: serve --only worker
  beat:
    <<: *reunion
    command: serve --only beat

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment: {REUNION_WEB: "web:8000", REUNION_ASK: "web:8000"}
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks:
      default: {ipv4_address: 172.29.0.2, ipv6_address: "fd29:7265:756e::2"}
  postgres:
    image: postgres:18
    restart: unless-stopped
    command: >-
      postgres -c max_connections=200 -c max_locks_per_transaction=256
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment: {POSTGRES_USER: reunion, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD}"}
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U reunion
      interval: 2s
      retries: 30
  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: ["valkey-server", "--save", "", "--requirepass", "${VALKEY_PASSWORD}"]

networks:
  default:
    # Without it, every IPv6 visitor has the gateway's address, and all share one guest's limits.
    enable_ipv6: true
    ipam:
      config:
        - {subnet: 172.29.0.0/24, ip_range: 172.29.0.128/25}
        - {subnet: "fd29:7265:756e::/64", ip_range: "fd29:7265:756e:0:8000::/65"}

volumes: {certificates: {}, data: {}, database: {}}
