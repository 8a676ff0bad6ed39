"""Collection, diagnosis, actions, paging and retention."""

from gpufleet import environment as env

# Collection
SCRAPE_INTERVAL_SECONDS = env.number("SCRAPE_INTERVAL_SECONDS", 15)
SCRAPE_TIMEOUT_SECONDS = env.number("SCRAPE_TIMEOUT_SECONDS", 5)
KUBERNETES_TIMEOUT_SECONDS = env.number("KUBERNETES_TIMEOUT_SECONDS", 15)
RACK_LABELS = env.words("RACK_LABELS", ["topology.kubernetes.io/rack", "rack", "nvidia.com/gpu.clique"])
ZONE_LABELS = env.words("ZONE_LABELS", ["topology.kubernetes.io/zone"])
POOL_LABELS = env.words(
    "POOL_LABELS",
    [
        "node-pool",
        "karpenter.sh/nodepool",
        "cloud.google.com/gke-nodepool",
        "eks.amazonaws.com/nodegroup",
        "kubernetes.azure.com/agentpool",
    ],
)
POLICY_LABELS = env.words("POLICY_LABELS", ["gpufleet.io/replacement-policy"])
MAX_BODY_BYTES = env.number("MAX_BODY_MEGABYTES", 10) * 1024 * 1024
MAX_UPLOAD_BYTES = env.number("MAX_UPLOAD_MEGABYTES", 50) * 1024 * 1024
MAX_UNPACKED_BYTES = env.number("MAX_UNPACKED_MEGABYTES", 200) * 1024 * 1024

# Diagnosis
PENDING_SECONDS = env.number("PENDING_SECONDS", 60, least=0)
PENDING_LOST_GPU_SECONDS = env.number("PENDING_LOST_GPU_SECONDS", 10, least=0)
NOT_READY_SECONDS = env.number("NOT_READY_SECONDS", 120, least=0)
GRACE_SECONDS = env.number("GRACE_SECONDS", 900, least=0)

# Jobs
HANG_SECONDS = env.number("HANG_SECONDS", 180, least=10)
PROGRESS_REPORTS_PER_SECOND = env.number("PROGRESS_REPORTS_PER_SECOND", 20)

# Reliability
LINK_ERRORS_PER_PETABIT = env.number("LINK_ERRORS_PER_PETABIT", 1000)

# Incidents
HIGH_SEVERITY_GPUS = env.number("HIGH_SEVERITY_GPUS", 32)
CRITICAL_SEVERITY_GPUS = env.number("CRITICAL_SEVERITY_GPUS", 256)
UPDATE_MINUTES = env.number("UPDATE_MINUTES", 30)

# Actions
ACTIONS_FILE = env.text("ACTIONS_FILE")
PROPOSAL_HOURS = env.number("PROPOSAL_HOURS", 24)
APPROVAL_MINUTES = env.number("APPROVAL_MINUTES", 60)

# Paging
PAGE_DELAY_SECONDS = env.number("PAGE_DELAY_SECONDS", 15, least=0)
ESCALATION_MINUTES = env.number("ESCALATION_MINUTES", 15)
APPROVAL_ESCALATION_MINUTES = env.number("APPROVAL_ESCALATION_MINUTES", 30)
HEARTBEAT_MINUTES = env.number("HEARTBEAT_MINUTES", 5)
PAGING_TIME_ZONE = env.time_zone("PAGING_TIME_ZONE")
DIGEST_HOUR = env.hour("DIGEST_HOUR", 9)
NIGHT_START_HOUR, NIGHT_END_HOUR = env.hour("NIGHT_START_HOUR", 22), env.hour("NIGHT_END_HOUR", 7)

# Retention
TELEMETRY_RAW_HOURS = env.number("TELEMETRY_RAW_HOURS", 48, least=2)
TELEMETRY_ROLLUP_DAYS = env.number("TELEMETRY_ROLLUP_DAYS", 30)
EVIDENCE_DAYS = env.number("EVIDENCE_DAYS", 30)
JOB_HISTORY_DAYS = env.number("JOB_HISTORY_DAYS", 730)
TALLY_DAYS = env.number("TALLY_DAYS", 400)
