apiVersion: v1
kind: Namespace
metadata:
  name: stormplan
  labels: { pod-security.kubernetes.io/enforce: restricted }
