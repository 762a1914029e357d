"""Managing tables, backups, host keys and tokens, for both the command line and the server."""
