"""Social media, gateways, gauges, tracks and alerts, brought onto the bus."""
