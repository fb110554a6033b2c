"""What a deployment in containers needs around its services: secrets, and more replicas."""
