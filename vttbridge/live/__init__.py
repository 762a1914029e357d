"""A table in memory: its log, runner, subscribers, presence and leases."""
