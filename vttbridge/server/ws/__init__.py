"""The WebSocket side of the server, from a new connection to its requests."""
