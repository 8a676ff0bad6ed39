"""Weighing one incident's evidence."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gpufleet.diagnosis import wording
from gpufleet.diagnosis.catalog import causes
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.domain.diagnosis import CitedSignal, Confidence, Diagnosis, Domain, Hypothesis, Severity, Step
from gpufleet.domain.signals import Kind, Origin, Signal

logger = logging.getLogger(__name__)

# A diagnosis quotes the earliest signals of each list; its incident keeps them all.
MOST_CITED = 50


def findings(signals: Iterable[Signal]) -> list[tuple[Cause, Finding]]:
    """Every cause that fits, the leading one first."""
    evidence = Evidence(in_order(signals))
    found = []
    for cause, claimed in _claims(evidence):
        if claimed and (finding := _assess(cause, claimed, evidence)):
            found.append((cause, finding))
    # "Undetermined" is a hypothesis only while there is no other.
    found = [pair for pair in found if pair[0].domain is not Domain.UNDETERMINED] or found
    if any(cause.domain.blames_node and not finding.follows_faults for cause, finding in found):
        found = [(cause, finding) for cause, finding in found if not finding.follows_faults]
    # A broken node makes jobs fail in every way, so it outranks what their logs suggest.
    return sorted(found, key=lambda f: (not f[0].domain.blames_node, list(Confidence).index(f[1].confidence)))


def diagnose(signals: Sequence[Signal]) -> Diagnosis | None:
    """None where nothing in the signals amounts to a failure."""
    found = findings(signals)
    if not found:
        return None
    cause, leading = found[0]
    if cause.domain.blames_node and all(signal.node and signal.node.removed for signal in leading.supports):
        leading = _for_a_node_that_left(leading)
    faults = [finding for other, finding in found if other.domain.blames_node]
    hypotheses = [_hypothesis(other, finding, leading if faults else None) for other, finding in found]
    ordered = in_order(signals)
    cited = {ref for h in hypotheses for ref in (*h.supports, *h.against)} | set(_ids(ordered))
    # A fault upsets the node's other GPUs too, so a lesser hypothesis adds suspects only if it is firm.
    firm = (f for f in faults if f is leading or f.confidence is not Confidence.POSSIBLE)
    suspects = wording.gpus_of(signal for finding in firm for signal in finding.suspects)
    isolate = any(finding.isolate for finding in faults)
    return Diagnosis(
        domain=cause.domain,
        cause=cause.id,
        confidence=leading.confidence,
        isolate=isolate,
        summary=leading.summary,
        title=leading.title,
        explanation=cause.explanation,
        severity=leading.severity or _severity(cause.domain, isolate, signals),
        devices=[gpu.uuid for gpu in suspects if gpu.uuid],
        signals=[
            CitedSignal(s.id, s.kind, s.code, s.source, s.line, s.text) for s in ordered if s.id in cited
        ],
        hypotheses=hypotheses,
        next_checks=[str(check) for check in leading.checks],
        checks=list(leading.checks),
        steps=list(leading.steps),
    )


def in_order(signals: Iterable[Signal]) -> list[Signal]:
    return sorted(signals, key=lambda signal: (signal.at, signal.line or 0, signal.id))


def _claims(evidence: Evidence) -> list[tuple[Cause, list[Signal]]]:
    """Where one node's own sources show a fault, another node is not blamed for what a job's log repeats."""
    claims = [(cause, evidence.where(cause.claims)) for cause in causes()]
    faults = (signal for cause, claimed in claims if cause.domain.blames_node for signal in claimed)
    proven = {signal.node for signal in faults if signal.source != Origin.POD_LOG}
    return [
        (cause, [s for s in claimed if s.node in proven] if proven and cause.domain.blames_node else claimed)
        for cause, claimed in claims
    ]


def _assess(cause: Cause, claimed: list[Signal], evidence: Evidence) -> Finding | None:
    """A bug in one cause must neither hide its evidence nor stop every other diagnosis."""
    try:
        return cause.assess(claimed, evidence)
    except Exception:
        logger.exception("The cause %s could not assess %s", cause.id, _ids(claimed))
        return Finding(
            confidence=Confidence.POSSIBLE,
            title=f"{cause.name}, on {wording.node_of(claimed)}",
            summary=(
                "The evidence points at this cause, but gpufleet failed while weighing it. Its log says why."
            ),
            supports=claimed,
            steps=[],
            checks=[Step("Read the evidence below.")],
        )


def _for_a_node_that_left(finding: Finding) -> Finding:
    """Commands go by name, and the name may now be a healthy machine's."""
    node = wording.node_of(finding.supports)
    return replace(
        finding,
        summary=f"{finding.summary} That {node} has since left the cluster.",
        steps=[Step("Have its hardware repaired and tested before it rejoins, then resolve this incident.")],
        checks=[Step("See on the suspect GPU's page whether it has turned up in another node.")]
        if finding.suspects
        else [],
    )


def _hypothesis(cause: Cause, finding: Finding, fault: Finding | None) -> Hypothesis:
    # Evidence of a broken node speaks against blaming the job that ran on it.
    overruled = fault is not None and not cause.domain.blames_node
    return Hypothesis(
        cause=cause.id,
        domain=cause.domain,
        name=cause.name,
        confidence=Confidence.POSSIBLE if overruled else finding.confidence,
        supports=_ids(finding.supports),
        against=_ids([*finding.against, *(fault.suspects if fault and overruled else ())]),
        missing=list(finding.missing),
    )


def _ids(signals: Iterable[Signal]) -> list[str]:
    return list(dict.fromkeys(signal.id for signal in signals))[:MOST_CITED]


def _severity(domain: Domain, isolate: bool, signals: Sequence[Signal]) -> Severity:
    if not domain.blames_node:
        return Severity.LOW
    return Severity.HIGH if isolate or any(s.kind == Kind.POD_FAILED for s in signals) else Severity.MEDIUM
