"""Files that show faults on more than one node."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from shlex import join

from msgspec.structs import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.catalog import cause
from gpufleet.diagnosis.groups import by
from gpufleet.domain.diagnosis import Diagnosis, Step
from gpufleet.domain.signals import Origin, Signal
from gpufleet.domain.words import listed
from gpufleet.parsers.intake.headers import header

_TOGETHER = timedelta(minutes=5)
_MOST_TOLD_SINGLY = 8
_CORDON = steps.CORDON.command.removesuffix("{node}")
_SHARED = Step("Before you repair any of them, look at what they share: power, cooling, a switch, an update.")


def with_every_node(
    whole: Diagnosis, signals: Sequence[Signal], diagnose: Callable[[Sequence[Signal]], Diagnosis | None]
) -> Diagnosis:
    """Each node is diagnosed by itself. A job's log repeats other nodes' errors, so it alone names none."""
    on_node = by((s for s in signals if s.node), lambda s: say.node_of([s]))
    troubled = [
        name
        for name, own in on_node.items()
        if any(s.role.is_trouble and s.source != Origin.POD_LOG for s in own)
    ]
    if not whole.blames_node or len(troubled) < 2:
        return whole
    faults = {name: found for name in troubled if (found := diagnose(on_node[name])) and found.blames_node}
    if len(faults) < 2:
        return whole
    first = min(faults, key=lambda name: (faults[name].cause != whole.cause, not faults[name].isolate))
    alike = by(faults, lambda name: faults[name].cause)
    began = {name: _first_dated(faults[name], on_node[name]) for name in faults}
    together = max(
        (_together(cause_id, [began[n] for n in names]) for cause_id, names in alike.items()), key=len
    )
    sentences = [f"{len(faults)} nodes have faults.", *_told(faults, first)]
    if together:
        sentences.append(
            f"{len(together)} of them failed alike within minutes, which points at something shared."
        )
    return replace(
        whole,
        title=(
            f"{_name(faults[first])}, on {len(faults)} nodes"
            if len(alike) == 1
            else f"Faults on {len(faults)} nodes"
        ),
        summary=" ".join(sentences),
        isolate=whole.isolate or any(found.isolate for found in faults.values()),
        checks=faults[first].checks,
        next_checks=faults[first].next_checks,
        steps=_plan(faults, first, shared=bool(together)),
    )


def _told(faults: dict[str, Diagnosis], first: str) -> list[str]:
    told = [faults[first].summary]
    others = [name for name in faults if name != first]
    for names in by(others, lambda name: faults[name].cause).values():
        if len(names) == 1 and len(others) <= _MOST_TOLD_SINGLY and names[0] in faults[names[0]].summary:
            told.append(faults[names[0]].summary)
        else:
            told.append(f"{_name(faults[names[0]])}: also on {listed(names, len(names))}.")
    return told


def _plan(faults: dict[str, Diagnosis], first: str, *, shared: bool) -> list[Step]:
    unfit = [name for name, found in faults.items() if found.isolate]
    cordon = Step(f"Keep new pods off {listed(unfit)}.", _CORDON + join(unfit))
    own = [step for step in faults[first].steps if not (unfit and step.command.startswith(_CORDON))]
    same = [name for name in faults if name != first and faults[name].cause == faults[first].cause]
    other = [name for name in faults if name != first and name not in same]
    return [
        *([cordon] if unfit else []),
        *([_SHARED] if shared else []),
        *(replace(step, text=f"Start with {first}. {step.text}") for step in own[:1]),
        *own[1:],
        *([Step(f"Do the same for {listed(same)}.")] if same else []),
        *(
            [Step(f"For the plan for {listed(other)}, diagnose each node's lines by themselves.")]
            if other
            else []
        ),
    ]


def _name(diagnosis: Diagnosis) -> str:
    return diagnosis.hypotheses[0].name


def _first_dated(diagnosis: Diagnosis, signals: Sequence[Signal]) -> Signal | None:
    """Uptimes of different machines cannot be compared."""
    supports = set(diagnosis.hypotheses[0].supports)
    dated = (s for s in signals if s.id in supports and s.age_known and header(s.text).time)
    return min(dated, key=lambda signal: signal.at, default=None)


def _together(cause_id: str, firsts: Sequence[Signal | None]) -> list[Signal]:
    known, dated = cause(cause_id), [signal for signal in firsts if signal]
    bursts = ([other for other in dated if one.at <= other.at <= one.at + _TOGETHER] for one in dated)
    largest = max(bursts, key=len, default=[])
    return largest if len(largest) > 1 and known and not known.of_one_card else []
