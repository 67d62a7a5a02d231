# PostgreSQL, two servers, a worker and a proxy. See docs/cluster.md.
name: hookline-cluster

x-hookline: &hookline
  build: .
  restart: unless-stopped
  # Further settings, which all of them get alike.
  env_file:
    - path: .env
      required: false
  environment:
    HOOKLINE_DATABASE_URL: postgres://hookline:${POSTGRES_PASSWORD:?set it in .env to what openssl rand -hex 16 prints}@postgres/hookline
    HOOKLINE_ENCRYPTION_KEY: ${HOOKLINE_ENCRYPTION_KEY:?set it in .env to what openssl rand -hex 32 prints}
    HOOKLINE_PUBLIC_URL: ${HOOKLINE_PUBLIC_URL:-http://127.0.0.1:3000}
    HOOKLINE_PROXY_HOPS: ${HOOKLINE_PROXY_HOPS:-1}
  depends_on:
    postgres:
      condition: service_healthy
  # Runs under way get a minute to finish.
  stop_grace_period: 75s
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hookline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to what openssl rand -hex 16 prints}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that makes the database at the first start listens only on a socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "hookline"]
      interval: 2s
      retries: 60

  server-1: *hookline
  server-2: *hookline

  worker:
    <<: *hookline
    command: ["worker"]
    # It has no port to ask.
    healthcheck:
      disable: true

  proxy:
    image: nginx:1.28
    restart: unless-stopped
    # For this machine alone. A reverse proxy on it adds HTTPS.
    ports:
      - "127.0.0.1:3000:80"
    volumes:
      - ./compose.nginx.conf:/etc/nginx/conf.d/default.conf:ro
    # nginx looks the servers' names up only when it starts.
    depends_on:
      server-1:
        condition: service_started
        restart: true
      server-2:
        condition: service_started
        restart: true

volumes:
  postgres:
