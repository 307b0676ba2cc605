#!/bin/sh
# Usage: serve-clip.sh IMAGE NETWORK
# Serves http://video.test:8000/clip.webm to the containers on that network. It is VP9, so the worker must encode it.
set -eu
docker run --detach --name site --network "$2" --network-alias video.test --entrypoint sh "$1" -ec '
  ffmpeg -v error -f lavfi -i testsrc=d=5 -f lavfi -i sine=d=5 -c:v libvpx-vp9 -c:a libopus clip.webm
  exec python3 -m http.server 8000'
docker exec site curl -fsSI --retry 60 --retry-delay 1 --retry-all-errors http://127.0.0.1:8000/clip.webm
