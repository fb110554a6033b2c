"""One scripted typhoon through every service, first undisturbed and then under faults."""
