apiVersion: apps/v1
kind: Deployment
metadata: { name: extractor-gpu, labels: { tier: service } }
spec:
  # A new pod may have no GPU until an old one has gone.
  strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  selector: { matchLabels: { app: extractor, device: cuda } }
  template:
    metadata: { labels: { app: extractor, device: cuda } }
    spec:
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      containers:
        - name: service
          image: stormplan/extractor-gpu
          args: [serve, extractor]
          env:
            - { name: STORMPLAN_DEVICE, value: cuda }
            - { name: NVIDIA_DRIVER_CAPABILITIES, value: "compute,utility" }
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { memory: 8Gi, nvidia.com/gpu: "1" }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: secrets, secret: { secretName: services } }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: extractor-gpu }
spec:
  scaleTargetRef: { name: extractor-gpu }
  minReplicaCount: 1
  maxReplicaCount: 4
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: 900
          policies: [{ type: Pods, value: 1, periodSeconds: 300 }]
  # KEDA asks any node for the others' addresses, and then the consumer's leader for the lag.
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.stormplan.svc:8222
        account: $G
        stream: stormplan-messages
        consumer: extractor
        lagThreshold: "5000"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.stormplan.svc:8222
        account: $G
        stream: stormplan-informative
        consumer: extractor
        lagThreshold: "5000"
