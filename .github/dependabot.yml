version: 2
updates:
  - package-ecosystem: npm
    directory: /
    schedule: { interval: weekly }
    groups:
      # Its packages work only at one version.
      angular: { patterns: ['@angular/*'] }
      compatible: { update-types: [minor, patch] }
    ignore:
      # These follow Angular, and the Node of environment.yml.
      - { dependency-name: typescript, update-types: ['version-update:semver-major', 'version-update:semver-minor'] }
      - { dependency-name: '@types/node', update-types: ['version-update:semver-major'] }

  - package-ecosystem: docker
    directory: /docker
    schedule: { interval: weekly }
    ignore:
      - { dependency-name: node, update-types: ['version-update:semver-major'] }

  # It does not read docker/stack.yml. A test fails until that has the same versions.
  - package-ecosystem: docker-compose
    directory: /
    schedule: { interval: weekly }
    ignore:
      # A larger step needs its feature flags enabled first.
      - { dependency-name: rabbitmq, update-types: ['version-update:semver-major', 'version-update:semver-minor'] }

  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: weekly }
    groups:
      actions: { patterns: ['*'] }
