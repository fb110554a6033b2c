# Nothing is open outside the cluster. To open `gateway`, `console` or `webhooks`, make it a
# LoadBalancer, or put it behind an ingress that passes TLS through.
apiVersion: v1
kind: Service
metadata: { name: gateway }
spec: { selector: { app: gateway }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: console }
spec: { selector: { app: desk }, ports: [{ name: https, port: 8443 }] }
---
apiVersion: v1
kind: Service
metadata: { name: webhooks }
spec: { selector: { app: ingest }, ports: [{ name: https, port: 8444 }] }
---
# With an address for each replica, gRPC spreads the calls over them.
apiVersion: v1
kind: Service
metadata: { name: extractor }
spec:
  clusterIP: None
  selector: { app: extractor }
  ports: [{ name: grpc, port: 50051 }]
---
apiVersion: v1
kind: Service
metadata: { name: advisor }
spec: { selector: { app: advisor }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: cloner }
spec: { selector: { app: cloner }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: compiler }
spec: { selector: { app: compiler }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: desk }
spec: { selector: { app: desk }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: ingest }
spec: { selector: { app: ingest }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: planner }
spec: { selector: { app: planner }, ports: [{ name: grpc, port: 50051 }] }
---
apiVersion: v1
kind: Service
metadata: { name: recognizer }
spec: { selector: { app: recognizer }, ports: [{ name: grpc, port: 50051 }] }
