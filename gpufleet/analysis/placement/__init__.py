"""Where a pod fits, and why it does not fit elsewhere, by the rules of the default scheduler."""

from gpufleet.analysis.placement.explanation import explain
from gpufleet.analysis.placement.manifest import ManifestError, read_manifest
from gpufleet.analysis.placement.types import NodeFit, NodeState, Placement, Tally

__all__ = ["ManifestError", "NodeFit", "NodeState", "Placement", "Tally", "explain", "read_manifest"]
