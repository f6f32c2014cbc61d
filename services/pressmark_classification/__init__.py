"""The classification service: classifiers and the subjects that they find."""
