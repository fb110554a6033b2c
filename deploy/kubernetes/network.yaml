# A pod may open connections only within the namespace, and takes only those that are named here.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: closed }
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{ podSelector: {} }]
    - to: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } } }]
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: services }
spec:
  podSelector: { matchLabels: { tier: service } }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: { matchLabels: { tier: service } } }]
      ports: [{ port: 50051 }]
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
      ports: [{ port: 9464 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: gateway }
spec:
  podSelector: { matchLabels: { app: gateway } }
  policyTypes: [Ingress]
  ingress: [{ ports: [{ port: 50051 }] }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: console }
spec:
  podSelector: { matchLabels: { app: desk } }
  policyTypes: [Ingress]
  ingress: [{ ports: [{ port: 8443 }] }]
---
# Sources may be anywhere, the office's own network too, but never a cloud's metadata service.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: feeds }
spec:
  podSelector: { matchLabels: { app: ingest } }
  policyTypes: [Ingress, Egress]
  ingress: [{ ports: [{ port: 8444 }] }]
  egress: [{ to: [{ ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16, 100.100.100.200/32] } }] }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: nats }
spec:
  podSelector: { matchLabels: { app: nats } }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: { matchLabels: { tier: service } } }]
      ports: [{ port: 4222 }]
    - from: [{ podSelector: { matchLabels: { app: nats } } }]
      ports: [{ port: 6222 }]
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: keda } } }]
      ports: [{ port: 8222 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: redis }
spec:
  podSelector: { matchLabels: { app: redis } }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app, operator: In, values: [gateway, ingest, recognizer] }
      ports: [{ port: 6379 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: postgres }
spec:
  podSelector: { matchLabels: { app: postgres } }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: { matchLabels: { app: desk } } }]
      ports: [{ port: 5432 }]
