"""Writes to the inventory. Callers hold a transaction and `Cluster.lock()`."""
