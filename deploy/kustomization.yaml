# stormplan on Kubernetes: kubectl apply -k deploy. docs/containers.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stormplan

resources:
  - kubernetes/namespace.yaml
  - kubernetes/services.yaml
  - kubernetes/addresses.yaml
  - kubernetes/gpu.yaml # Needs KEDA and GPU nodes; the rest runs without it.
  - kubernetes/nats.yaml
  - kubernetes/redis.yaml
  - kubernetes/postgres.yaml
  - kubernetes/network.yaml

patches:
  - path: kubernetes/every-service.yaml
    target: { kind: Deployment, labelSelector: tier=service }
  - path: kubernetes/every-pod.yaml
    target: { kind: Deployment|StatefulSet }
  # PostgreSQL's tools need a user that the image knows by name.
  - patch: |-
      - { op: replace, path: /spec/template/spec/securityContext/runAsUser, value: 999 }
    target: { kind: StatefulSet, name: postgres }

# Put your own registry in place of registry.invalid.
images:
  - { name: stormplan/advisor, newName: registry.invalid/stormplan/advisor, newTag: 0.1.0 }
  - { name: stormplan/cloner, newName: registry.invalid/stormplan/cloner, newTag: 0.1.0 }
  - { name: stormplan/compiler, newName: registry.invalid/stormplan/compiler, newTag: 0.1.0 }
  - { name: stormplan/desk, newName: registry.invalid/stormplan/desk, newTag: 0.1.0 }
  - { name: stormplan/extractor, newName: registry.invalid/stormplan/extractor, newTag: 0.1.0 }
  - { name: stormplan/extractor-gpu, newName: registry.invalid/stormplan/extractor-gpu, newTag: 0.1.0 }
  - { name: stormplan/gateway, newName: registry.invalid/stormplan/gateway, newTag: 0.1.0 }
  - { name: stormplan/ingest, newName: registry.invalid/stormplan/ingest, newTag: 0.1.0 }
  - { name: stormplan/planner, newName: registry.invalid/stormplan/planner, newTag: 0.1.0 }
  - { name: stormplan/recognizer, newName: registry.invalid/stormplan/recognizer, newTag: 0.1.0 }

configMapGenerator:
  - name: services
    envs: [config/services.env]
    literals:
      - STORMPLAN_NATS_REPLICAS=3
      # Where officers reach the Service `console`.
      - STORMPLAN_CONSOLE_URL=https://localhost:8443/
  - { name: nats, files: [config/nats.conf, config/nats-cluster.conf] }
  - { name: redis, files: [config/redis.conf] }
  - { name: postgres, files: [config/postgres.sh, config/pg_hba.conf] }
  - { name: postgres-role, files: [config/postgres-role.sql] }

secretGenerator:
  - name: services
    files:
      - secrets/ca.crt
      - secrets/services.crt
      - secrets/services.key
      - secrets/service-token
      - secrets/nats-url
  - { name: web, files: [secrets/web.crt, secrets/web.key] }
  - { name: redis-url, files: [secrets/redis-url] }
  - { name: database-url, files: [secrets/database-url] }
  - { name: nats, files: [secrets/ca.crt, secrets/nats.crt, secrets/nats.key, secrets/nats-auth] }
  - { name: redis, files: [secrets/redis.crt, secrets/redis.key, secrets/redis-auth] }
  - name: postgres
    files: [secrets/postgres.crt, secrets/postgres.key, secrets/postgres-password]
