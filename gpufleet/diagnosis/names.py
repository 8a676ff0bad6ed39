"""Filling real names into a cause's sentences and commands.

`{node}`, `{job}`, `{pod}` and `{namespace}` are what they say. `{place}` is "GPU 5 on node-3", and `{gpu}`
is what `nvidia-smi -i` takes. `{on}` is " on node-3", or nothing. `{code}`, `{xid}` and `{meaning}` describe
the first signal, and `{casualties}` is a sentence on failed pods. Any other name is a signal's detail.
`{name:otherwise}` gives the words for when it is unknown; without them it reads `<name>`.
"""

import re
from collections.abc import Sequence
from shlex import quote

from gpufleet.diagnosis import wording as say
from gpufleet.domain.diagnosis import Step
from gpufleet.domain.signals import Signal
from gpufleet.domain.words import sentence

# Not `str.format`, so that the braces of JSONPath and of shell commands need no escaping.
_NAME = re.compile(r"(?<![%$])\{([a-z_]+)(?::([^{}]*))?\}")
_UNKNOWN_IN_WORDS = {"node": "the node", "job": "the job", "pod": "the pod", "on": "", "casualties": ""}


class Names:
    def __init__(self, claimed: Sequence[Signal] = (), evidence: Sequence[Signal] = ()) -> None:
        self._claimed, self._evidence = claimed, evidence

    def words(self, template: str) -> str:
        def fill(found: re.Match[str]) -> str:
            otherwise = _UNKNOWN_IN_WORDS.get(found[1], f"<{found[1]}>") if found[2] is None else found[2]
            known = self._value(found[1], in_words=True)
            # A name keeps its spelling at the start of a sentence; our own words do not.
            starts = found.start() == 0 or template.endswith(". ", 0, found.start())
            is_ours = not known or found[1] == "place"
            return sentence(known or otherwise) if starts and is_ours else known or otherwise

        return _NAME.sub(fill, template)

    def command(self, template: str) -> str:
        def fill(found: re.Match[str]) -> str:
            known = self._value(found[1], in_words=False)
            return quote(known) if known else found[2] or f"<{found[1]}>"

        return _NAME.sub(fill, template)

    def step(self, step: Step) -> Step:
        return Step(self.words(step.text), self.command(step.command))

    def _value(self, name: str, *, in_words: bool) -> str:
        first = self._claimed[0] if self._claimed else None
        pod = next((s.pod for s in (*self._claimed, *self._evidence) if s.pod), None)
        node = next((s.node.name for s in self._claimed if s.node), "")
        match name:
            case "node":
                return node
            case "on":
                return f" on {node}" if node else ""
            case "place":
                return say.place_of(self._claimed)
            case "gpu":
                return next((say.selector(gpu) for gpu in say.gpus_of(self._claimed)), "")
            case "casualties":
                return say.casualties(self._evidence)
            case "job" if pod:
                return pod.job if in_words else pod.job_name
            case "pod" if pod:
                return str(pod) if in_words else pod.name
            case "namespace" if pod and pod.namespace:
                return pod.namespace
            case "code" | "xid":
                code = next((s.code for s in self._claimed if s.code is not None), None)
                return "" if code is None else str(code) if name == "code" else say.xid_name(code)
            case "meaning":
                return str(first.details.get("meaning", "")) if first else ""
        return next(
            (str(s.details[name]) for s in self._claimed if s.details.get(name) not in (None, "")), ""
        )
