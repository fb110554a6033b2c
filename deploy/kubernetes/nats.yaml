apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nats }
spec:
  serviceName: nats-peers
  replicas: 3
  # No node is healthy until two have elected a leader.
  podManagementPolicy: Parallel
  selector: { matchLabels: { app: nats } }
  template:
    metadata: { labels: { app: nats } }
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: { matchLabels: { app: nats } }
      containers:
        - name: nats
          image: nats:2.15-alpine
          args: [nats-server, --config, /etc/nats/nats-cluster.conf]
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: GOMEMLIMIT, value: 3GiB }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 4Gi }
          # Those of NATS's own chart: caught up at the start, and after that only alive.
          startupProbe:
            httpGet: { path: /healthz, port: 8222 }
            timeoutSeconds: 5
            failureThreshold: 90
          readinessProbe:
            httpGet: { path: "/healthz?js-server-only=true", port: 8222 }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: "/healthz?js-enabled-only=true", port: 8222 }
            periodSeconds: 30
            timeoutSeconds: 5
          volumeMounts:
            - { name: config, mountPath: /etc/nats, readOnly: true }
            - { name: secrets, mountPath: /run/secrets, readOnly: true }
            - { name: data, mountPath: /var/tmp }
      volumes:
        - { name: config, configMap: { name: nats } }
        - { name: secrets, secret: { secretName: nats } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 20Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  selector: { app: nats }
  ports: [{ name: client, port: 4222 }, { name: monitor, port: 8222 }]
---
apiVersion: v1
kind: Service
metadata: { name: nats-peers }
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app: nats }
  ports: [{ name: cluster, port: 6222 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: nats }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: nats } } }
