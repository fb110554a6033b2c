# every-service.yaml adds what these share. No core is capped, since a burst needs all there are.
apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway, labels: { tier: service } }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { app: gateway } }
  template:
    metadata: { labels: { app: gateway } }
    spec:
      containers:
        - name: service
          image: stormplan/gateway
          args: [serve, gateway]
          env:
            - { name: STORMPLAN_REDIS_URL_FILE, value: /run/secrets/redis-url }
            - { name: STORMPLAN_SERVER, value: "localhost:50051" }
            - { name: STORMPLAN_TOKEN_FILE, value: /data/secrets/admin-token }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 2Gi }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: gateway } }
        - name: secrets
          projected:
            sources:
              - secret: { name: services }
              - secret: { name: redis-url }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: gateway }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: desk, labels: { tier: service } }
spec:
  replicas: 2
  # A new release upgrades the schema, which no older replica may then write to.
  strategy: { type: Recreate }
  selector: { matchLabels: { app: desk } }
  template:
    metadata: { labels: { app: desk } }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app: desk } }
      containers:
        - name: service
          image: stormplan/desk
          args: [serve, desk, --http-port=8443]
          env:
            - { name: STORMPLAN_DATABASE_URL_FILE, value: /run/secrets/database-url }
            - { name: STORMPLAN_HTTP_CERT, value: /run/secrets/web.crt }
            - { name: STORMPLAN_HTTP_KEY, value: /run/secrets/web.key }
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 4Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - name: secrets
          projected:
            sources:
              - secret: { name: services }
              - secret: { name: database-url }
              - secret: { name: web }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: desk }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: desk } } }
---
# Always one replica: its cursors are in its volume.
apiVersion: apps/v1
kind: Deployment
metadata: { name: ingest, labels: { tier: service } }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { app: ingest } }
  template:
    metadata: { labels: { app: ingest } }
    spec:
      containers:
        - name: service
          image: stormplan/ingest
          args: [serve, ingest, --http-port=8444]
          env:
            - { name: STORMPLAN_REDIS_URL_FILE, value: /run/secrets/redis-url }
            - { name: STORMPLAN_HTTP_CERT, value: /run/secrets/web.crt }
            - { name: STORMPLAN_HTTP_KEY, value: /run/secrets/web.key }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 2Gi }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: ingest } }
        - name: secrets
          projected:
            sources:
              - secret: { name: services }
              - secret: { name: redis-url }
              - secret: { name: web }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: ingest }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 20Gi } } }
---
# It goes on reading if every GPU node is lost.
apiVersion: apps/v1
kind: Deployment
metadata: { name: extractor, labels: { tier: service } }
spec:
  selector: { matchLabels: { app: extractor, device: cpu } }
  template:
    metadata: { labels: { app: extractor, device: cpu } }
    spec:
      containers:
        - name: service
          image: stormplan/extractor
          args: [serve, extractor]
          env:
            - { name: STORMPLAN_EXTRACTOR_THREADS, value: "2" }
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 4Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: secrets, secret: { secretName: services } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: compiler, labels: { tier: service } }
spec:
  selector: { matchLabels: { app: compiler } }
  template:
    metadata: { labels: { app: compiler } }
    spec:
      containers:
        - name: service
          image: stormplan/compiler
          args: [serve, compiler]
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 2Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: secrets, secret: { secretName: services } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: planner, labels: { tier: service } }
spec:
  selector: { matchLabels: { app: planner } }
  template:
    metadata: { labels: { app: planner } }
    spec:
      containers:
        - name: service
          image: stormplan/planner
          args: [serve, planner]
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 6Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: secrets, secret: { secretName: services } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: recognizer, labels: { tier: service } }
spec:
  selector: { matchLabels: { app: recognizer } }
  template:
    metadata: { labels: { app: recognizer } }
    spec:
      containers:
        - name: service
          image: stormplan/recognizer
          args: [serve, recognizer]
          env:
            - { name: STORMPLAN_REDIS_URL_FILE, value: /run/secrets/redis-url }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - name: secrets
          projected:
            sources:
              - secret: { name: services }
              - secret: { name: redis-url }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: advisor, labels: { tier: service } }
spec:
  selector: { matchLabels: { app: advisor } }
  template:
    metadata: { labels: { app: advisor } }
    spec:
      containers:
        - name: service
          image: stormplan/advisor
          args: [serve, advisor]
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: secrets, secret: { secretName: services } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: cloner, labels: { tier: service } }
spec:
  selector: { matchLabels: { app: cloner } }
  template:
    metadata: { labels: { app: cloner } }
    spec:
      containers:
        - name: service
          image: stormplan/cloner
          args: [serve, cloner]
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 2Gi }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: secrets, secret: { secretName: services } }
