name: Containers

on:
  push: { branches: [main] }
  pull_request:
  workflow_call:

permissions: { contents: read }

env:
  REELPIPE_ALLOW_HOSTS: video.test:8000
  MAIN_JOB: node e2e/full/deploy/main-job.ts http://127.0.0.1:8080 http://video.test:8000/clip.webm

jobs:
  compose:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        settings: [default, nas]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 24 }
      - name: Follow the NAS recipe, with MongoDB 4.4
        if: matrix.settings == 'nas'
        run: |
          sed "s|/volume1|$RUNNER_TEMP|; s|^#REELPIPE_|REELPIPE_|" .env.example >.env
          echo "REELPIPE_PASSWORD=$(openssl rand -hex 16)" >>"$GITHUB_ENV"
      - run: docker compose up --wait --scale worker=3
      - run: .github/serve-clip.sh reelpipe-web reelpipe_default
      - name: Run the main job
        run: $MAIN_JOB
      - run: docker compose exec worker reelpipe doctor
      - name: Queue a link, recreate the servers, and find the link still in the broker
        run: |
          docker compose stop worker
          docker compose exec web reelpipe add 'http://video.test:8000/clip.webm?queued'
          docker compose up --wait --force-recreate web rabbitmq mongodb redis minio
          docker compose exec web reelpipe status --json | jq --exit-status '.steps[0].waiting == 1'
      - if: failure()
        run: docker compose logs

  swarm:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env: { REELPIPE_PASSWORD: only for this run }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 24 }
      - run: docker build --tag reelpipe --file docker/Dockerfile .
      - run: docker build --tag reelpipe-minio --file docker/minio.Dockerfile docker
      - name: Make one node that has every label, and the secrets
        run: |
          docker swarm init --advertise-addr 127.0.0.1
          for label in minio rabbitmq mongodb worker; do
            docker node update --label-add "reelpipe.$label=true" "$(docker node ls --quiet)"
          done
          docker/bin/make-secrets "$(mktemp -d "$RUNNER_TEMP/secrets.XXX")"
          cd "$RUNNER_TEMP"/secrets.*
          echo "$REELPIPE_PASSWORD" >password
          for name in *; do docker secret create "reelpipe_$name" "$name"; done
      - run: docker stack deploy --detach=false --resolve-image never --compose-file docker/stack.yml reelpipe
      - run: .github/serve-clip.sh reelpipe reelpipe_internal
      - run: curl -fsS --retry 60 --retry-delay 2 --retry-all-errors http://127.0.0.1:8080/readyz
      - name: Run the main job
        run: $MAIN_JOB
      - name: Run another while the worker is replaced
        run: |
          node e2e/full/deploy/main-job.ts http://127.0.0.1:8080 'http://video.test:8000/clip.webm?rolling' &
          docker service update --force --no-resolve-image reelpipe_worker
          wait $!
      - if: failure()
        run: |
          docker stack ps --no-trunc reelpipe
          docker ps --all --quiet | xargs -n1 docker logs --tail 200
