apiVersion: apps/v1
kind: Deployment
metadata: { name: redis }
spec:
  # Two at once would each hold half of the state.
  strategy: { type: Recreate }
  selector: { matchLabels: { app: redis } }
  template:
    metadata: { labels: { app: redis } }
    spec:
      containers:
        - name: redis
          image: redis:8.2
          args: [redis-server, /etc/stormplan/redis.conf]
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 2Gi }
          readinessProbe: &probe
            exec: { command: [sh, -c, "redis-cli --tls --insecure ping | grep -q NOAUTH"] }
            timeoutSeconds: 5
          livenessProbe: *probe
          volumeMounts:
            - { name: config, mountPath: /etc/stormplan, readOnly: true }
            - { name: secrets, mountPath: /run/secrets, readOnly: true }
      volumes:
        - { name: config, configMap: { name: redis } }
        - { name: secrets, secret: { secretName: redis } }
---
apiVersion: v1
kind: Service
metadata: { name: redis }
spec: { selector: { app: redis }, ports: [{ name: redis, port: 6379 }] }
