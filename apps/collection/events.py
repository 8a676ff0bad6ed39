from apps.activity.events import Kind

CLUSTER_ADDED = Kind("cluster.added", audited=True)
CLUSTER_CHANGED = Kind("cluster.changed", audited=True)
CLUSTER_REMOVED = Kind("cluster.removed", audited=True)
SOURCE_FAILED = Kind("source.failed")
SOURCE_RECOVERED = Kind("source.recovered")
