apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres }
spec:
  serviceName: postgres
  selector: { matchLabels: { app: postgres } }
  template:
    metadata: { labels: { app: postgres } }
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: postgres
          image: postgres:17-trixie
          args: [sh, /etc/stormplan/postgres.sh]
          env:
            # initdb must own its folder, and a volume's top belongs to root.
            - { name: PGDATA, value: /var/lib/postgresql/data/17 }
            - { name: POSTGRES_PASSWORD_FILE, value: /run/secrets/postgres-password }
            - { name: POSTGRES_INITDB_ARGS, value: --data-checksums }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          # No liveness probe: ending a recovery after a crash would only begin it again.
          readinessProbe:
            exec: { command: [pg_isready, -q, -h, 127.0.0.1, -U, stormplan, -d, stormplan] }
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - { name: config, mountPath: /etc/stormplan, readOnly: true }
            - { name: role, mountPath: /docker-entrypoint-initdb.d, readOnly: true }
            - { name: secrets, mountPath: /run/secrets, readOnly: true }
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: socket, mountPath: /run/postgresql }
            - { name: shm, mountPath: /dev/shm }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: postgres } }
        - { name: role, configMap: { name: postgres-role } }
        - { name: secrets, secret: { secretName: postgres } }
        - { name: socket, emptyDir: { medium: Memory } }
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 256Mi } }
        - { name: tmp, emptyDir: { medium: Memory } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 100Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: postgres }
spec: { selector: { app: postgres }, ports: [{ name: postgres, port: 5432 }] }
