# docker compose up -d                   this computer only
# docker compose --profile https up -d   public, at VTTBRIDGE_PUBLIC_URL
# See docs/hosting.md.
services:
  vttbridge:
    build: .
    restart: unless-stopped
    environment:
      VTTBRIDGE_REDIS_URL: redis://redis:6379
      VTTBRIDGE_PUBLIC_URL: ${VTTBRIDGE_PUBLIC_URL:-}
      VTTBRIDGE_WORKERS: ${VTTBRIDGE_WORKERS:-1}
      VTTBRIDGE_METRICS_TOKEN: ${VTTBRIDGE_METRICS_TOKEN:-}
      VTTBRIDGE_TRUSTED_PROXY: 172.29.87.2
    ports:
      - "${VTTBRIDGE_PUBLISH:-127.0.0.1}:8765:8765"
    volumes:
      # The automatic backups, apart from Redis's own volume.
      - data:/data
    networks: [front, store]
    cap_drop: [ALL]
    depends_on:
      redis:
        condition: service_healthy

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - redis:/data
    networks: [store]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 60s

  caddy:
    image: caddy:2-alpine
    profiles: [https]
    restart: unless-stopped
    environment:
      VTTBRIDGE_PUBLIC_URL: ${VTTBRIDGE_PUBLIC_URL:-}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    networks:
      front:
        # Fixed, so that vttbridge can trust this one address.
        ipv4_address: 172.29.87.2

networks:
  front:
    ipam:
      config:
        - subnet: 172.29.87.0/24
          ip_range: 172.29.87.128/25
  store:
    internal: true

volumes:
  data:
  redis:
  caddy:
