"""Everything that the gates look at, frozen at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from gpufleet.analysis.training.losses import Checkpoint
from gpufleet.domain import kube
from gpufleet.domain.actions import Kind, Options, Status
from gpufleet.safety.preview import Preview


@dataclass(frozen=True)
class Outages:
    gpu_nodes: int = 0
    # Cordoned or not Ready, by whoever, and those that gpufleet is about to cordon.
    out: frozenset[str] = frozenset()
    max_unavailable: str = "10%"
    # False when the stored nodes are too old to count on.
    is_current: bool = True

    @property
    def limit(self) -> int:
        if not self.max_unavailable.endswith("%"):
            return int(self.max_unavailable)
        share = int(self.max_unavailable[:-1])
        return max(2, self.gpu_nodes * share // 100) if share else 0


@dataclass(frozen=True)
class Tested:
    """A node's latest validation that reached a verdict."""

    status: Status
    started_at: datetime
    boot_id: str
    summary: str


@dataclass(frozen=True)
class Record:
    """What gpufleet knows of the node's past."""

    # Whether it is in gpufleet's quarantine, and which cordon that may lift.
    is_held: bool = False
    cordon: str = ""
    # It has an open fault, or was out for one.
    was_faulted: bool = False
    has_open_fault: bool = False
    recent_attempts: int = 0
    # When a repair was last tried, and when one last took place, as far as anyone knows.
    attempted_at: datetime | None = None
    repaired_at: datetime | None = None
    tested: Tested | None = None
    # Evidence of a fault that still holds, or came after that test began.
    faults_since_test: tuple[str, ...] = ()
    # The state of this boot's last attempt to collect evidence; empty if there was none.
    evidence: str = ""
    has_telemetry: bool = True


@dataclass(frozen=True, kw_only=True)
class Situation:
    kind: Kind
    options: Options = field(default_factory=Options)
    now: datetime
    node_name: str
    # As the API server has it now. None if it could not be read, and `api_problem` then says why.
    node: kube.Node | None
    api_problem: str = ""
    preview: Preview
    # The names of the tenants' pods that hold GPUs here.
    gpu_holders: tuple[str, ...] = ()
    budgets_unreadable: bool = False
    # By job key, for the victims that report their steps.
    checkpoints: Mapping[str, Checkpoint] = field(default_factory=dict)
    # Each SLO of the victims whose error budget is spent, with what was agreed for that.
    spent_budgets: tuple[str, ...] = ()
    # For an eviction of one replica: whether the others can take its load, and why that is said.
    spare: bool | None = None
    spare_summary: str = ""

    # Whether gpufleet proposed it, and whether it is about to act rather than being proposed or approved.
    automatic: bool = False
    acting: bool = False
    # The kinds of the plan's earlier steps that are still to come.
    coming: frozenset[Kind] = frozenset()
    only_if_idle: bool = False

    allows_actions: bool = True
    # Why the stop switch is on; empty if it is off.
    stopped: str = ""
    excluded: bool = False
    delegated: bool = False
    # Why the deployment, or the request, cannot run this at all.
    impossible: str = ""
    # Another action that occupies the node, and whether this one would end it.
    busy_with: str = ""
    supersedes: bool = False
    # The sources that condemn this node and whose breakers are tripped.
    tripped: tuple[str, ...] = ()
    outages: Outages = Outages()
    record: Record = Record()
