"""The classification service's records and artefacts."""
