"""The network server. The modules here are what `ws`, `http` and `process` share."""
