"""The history of the tables that every service has."""
