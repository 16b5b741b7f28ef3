# A team hub: PostgreSQL, two hub processes, and Caddy in front of them for TLS.
name: sayso

x-hub: &hub
  build:
    context: ../..
    dockerfile: packaging/server/Dockerfile
  command: >-
    sayso serve --host 0.0.0.0 --port 7297 --behind-proxy --log-json --allow-host ${SAYSO_HOST}
  environment:
    SAYSO_DB: postgresql://sayso@postgres/sayso
    PGPASSWORD: ${POSTGRES_PASSWORD}
  depends_on:
    postgres:
      condition: service_healthy
  healthcheck:
    test: sayso status
  restart: unless-stopped
  stop_grace_period: 20s

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username sayso
      interval: 2s
      retries: 30
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
  hub1:
    <<: *hub
    volumes: ["hub1:/home/sayso"]
  hub2:
    <<: *hub
    volumes: ["hub2:/home/sayso"]
  proxy:
    image: caddy:2
    environment:
      SAYSO_HOST: ${SAYSO_HOST:?give the name that people reach the hub by}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    restart: unless-stopped

volumes:
  database:
  hub1:
  hub2:
  certificates:
