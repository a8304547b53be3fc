# A web host and a worker, on PostgreSQL and Redis. See docs/deployment.md.
x-site: &site
  build: .
  init: true
  restart: unless-stopped
  user: ${PUID:-1000}:${PGID:-1000}
  env_file: .env
  environment:
    DATABASE_URL: postgres://films:${POSTGRES_PASSWORD:?set it in .env}@postgres/films
    REDIS_URL: redis://redis:6379/0
    RECSITE_SECRET_KEY: ${RECSITE_SECRET_KEY:?set it in .env}
    RECSITE_PUBLIC_URL: ${RECSITE_PUBLIC_URL:-http://localhost:8000}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *site
    command: serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *site
    command: worker
    healthcheck:
      disable: true  # it has no port, and the web host's /readyz says whether a worker is up

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 512mb  # Docker's 64 MB is too little for PostgreSQL's parallel queries
    environment:
      POSTGRES_USER: films
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username films
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in it has to last. Only cache entries have a lifetime, so only they are evicted.
    command: redis-server --save "" --maxmemory 1gb --maxmemory-policy volatile-lru

volumes:
  database:
