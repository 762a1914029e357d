"""The plain HTTP side of the server: pages, schemas, health and metrics."""
