# The desk on PostgreSQL and Redis. Put POSTGRES_PASSWORD, SECRET_KEY and PUBLIC_URL in .env: see docs/running.md.

x-desk: &desk
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://verdicts:${POSTGRES_PASSWORD:?set it in .env}@postgres/verdicts
    REDIS_URL: redis://redis:6379/0
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8000}
  volumes:
    - data:/data

services:
  web:
    <<: *desk
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *desk
    command: celery -A verdicts.site.celery worker --concurrency 2
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: verdicts
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, verdicts]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only wake workers, so there is nothing to keep.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
