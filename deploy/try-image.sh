#!/usr/bin/env bash
# Builds the Dockerfile with no Docker engine and no image registry, and does the main job in it.
# Run it as root, with buildah, mmdebstrap, curl and jq installed, and port 8000 free.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
buildah=(buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs)
finish() {
    [[ -z ${site:-} ]] || kill -- "-$site" || true
    wait
    rm -rf "$work"
}
trap finish EXIT

# Debian 13 has the Dockerfile's version of Python.
mmdebstrap --quiet --variant=minbase --include=python3-venv,ca-certificates trixie "$work/base.tar"
base=$("${buildah[@]}" from scratch)
"${buildah[@]}" add --quiet "$base" "$work/base.tar" /
# The host's certificates, for networks that reach the package index through a proxy.
"${buildah[@]}" add --quiet "$base" /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
"${buildah[@]}" config --env PATH=/usr/bin:/usr/sbin "$base"
"${buildah[@]}" commit --quiet --rm "$base" debian-python
"${buildah[@]}" build --quiet --build-arg BASE=debian-python --tag double-feature .

container=$("${buildah[@]}" from double-feature)
inside=("${buildah[@]}" run --user 1234:1234 "$container" --)
setsid "${inside[@]}" double-feature serve &
site=$!
mapfile -t health_check < <(
    "${buildah[@]}" inspect --type image double-feature | jq -r '.Docker.config.Healthcheck.Test[1:][]'
)
until curl --silent --output /dev/null localhost:8000/healthz; do
    kill -0 "$site"
    sleep 2
done
"${inside[@]}" "${health_check[@]}"
curl --silent --fail localhost:8000/api/v1/recommendations/ --json '{"ratings": {"1214": 5}}' |
    jq --exit-status '.basis == "personal" and any(.results[]; .movie.title == "Aliens")'
echo "The image works."
