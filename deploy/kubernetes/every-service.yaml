apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    metadata:
      labels: { tier: service }
    spec:
      containers:
        - name: service
          envFrom: [{ configMapRef: { name: services } }]
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9464 }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets, readOnly: true }
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
          # Health does not depend on NATS, so an outage restarts nothing.
          startupProbe:
            exec: { command: [python, -P, -m, stormplan.serving.probe, "50050"] }
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 60
          readinessProbe:
            exec: { command: [python, -P, -m, stormplan.serving.probe, "50050"] }
            periodSeconds: 10
            timeoutSeconds: 10
          livenessProbe:
            exec: { command: [python, -P, -m, stormplan.serving.probe, "50050"] }
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
      volumes:
        - { name: tmp, emptyDir: {} }
