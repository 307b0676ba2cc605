# Needs the variables IMAGE_PREFIX and REGISTRY_USER, and the secret REGISTRY_TOKEN: see docs/deploying.md.
name: Publish

on:
  push: { tags: ['v*'] }

permissions: { contents: read }

jobs:
  check:
    uses: ./.github/workflows/containers.yml

  publish:
    needs: check
    strategy:
      matrix:
        include:
          - { image: reelpipe, context: ., file: docker/Dockerfile }
          - { image: reelpipe-minio, context: docker, file: docker/minio.Dockerfile }
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          # Docker's default when it is unset.
          registry: ${{ vars.REGISTRY }}
          username: ${{ vars.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_TOKEN }}
      - uses: docker/metadata-action@v6
        id: names
        with:
          images: ${{ vars.IMAGE_PREFIX }}/${{ matrix.image }}
          tags: type=semver,pattern={{version}}
      - uses: docker/build-push-action@v7
        with:
          context: ${{ matrix.context }}
          file: ${{ matrix.file }}
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ steps.names.outputs.tags }}
          labels: ${{ steps.names.outputs.labels }}
