# The desk on PostgreSQL and Redis. Its settings go in .env: see docs/reference/production.md.

x-desk: &desk
  build:
    context: .
    args:
      EXTRAS: ${EXTRAS:-production}
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://verdicts:${POSTGRES_PASSWORD:?set it in .env}@postgres/verdicts
    REDIS_URL: redis://redis:6379/0
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8000}
    VERDICTS_LOG_FORMAT: ${VERDICTS_LOG_FORMAT:-json}
    VERDICTS_LOG_LEVEL: ${VERDICTS_LOG_LEVEL:-info}
    VERDICTS_PUBLIC_PAGES: ${VERDICTS_PUBLIC_PAGES:-off}
    VERDICTS_ALIVE_FILE: /tmp/alive
  volumes:
    - data:/data
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD-SHELL, 'test -n "$$(find "$$VERDICTS_ALIVE_FILE" -mmin -1)"']
    interval: 15s
    start_period: 60s

services:
  migrate:
    <<: *desk
    command: verdicts migrate --no-input
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck: { disable: true }

  web:
    <<: *desk
    command: gunicorn -c python:verdicts.site.gunicorn --bind 0.0.0.0:8000
    ports:
      - ${LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      start_period: 60s

  # Each kind of work has workers of its own, so that an import or a slow receiver never delays a verdict.
  aggregation:
    <<: *desk
    command: celery -q -A verdicts.site.celery worker -Q aggregation --concurrency 2

  jobs:
    <<: *desk
    command: celery -q -A verdicts.site.celery worker -Q jobs --concurrency 2

  # Each process holds its own copy of a model.
  judges:
    <<: *desk
    command: celery -q -A verdicts.site.celery worker -Q judges --concurrency 1

  webhooks:
    <<: *desk
    command: celery -q -A verdicts.site.celery worker -Q webhooks --concurrency 1

  # Sends the sweeps that find work whose message was lost. Run one.
  beat:
    <<: *desk
    command: celery -q -A verdicts.site.celery beat --scheduler celery.beat:Scheduler

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    shm_size: 256mb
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
