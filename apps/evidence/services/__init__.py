"""Writes to the evidence. Callers hold a transaction and `Cluster.lock()`."""
