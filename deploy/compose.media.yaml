# Double Feature beside Jellyfin and Radarr. See docs/deployment.md.
#
# The three share a network, on which each has its service's name:
#   Double Feature reaches  http://jellyfin:8096  and  http://radarr:7878
#   Radarr reads feeds from http://double-feature:8000
services:
  double-feature:
    build: ..
    init: true
    restart: unless-stopped
    user: ${PUID:-1000}:${PGID:-1000}
    environment:
      RECSITE_PUBLIC_URL: ${RECSITE_PUBLIC_URL:?set it to the address that people will type}
      RECSITE_ALLOWED_HOSTS: double-feature
    ports:
      - 8000:8000
    volumes:
      - double-feature:/data

  jellyfin:
    image: jellyfin/jellyfin
    restart: unless-stopped
    ports:
      - 8096:8096
    volumes:
      - jellyfin:/config
      - ${FILMS:?set it to the folder of your films}:/films:ro

  radarr:
    image: linuxserver/radarr
    restart: unless-stopped
    environment:
      PUID: ${PUID:-1000}
      PGID: ${PGID:-1000}
    ports:
      - 7878:7878
    volumes:
      - radarr:/config
      - ${FILMS}:/films

volumes:
  double-feature:
  jellyfin:
  radarr:
