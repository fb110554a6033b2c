"""Official alerts in the Common Alerting Protocol."""
