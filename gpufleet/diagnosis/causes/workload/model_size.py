"""How much GPU memory a model's weights need, from what its log says about it.

Where the log is silent the estimate errs low, so that a model which fits is not called too large.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.causes.workload.gpu_memory import size
from gpufleet.diagnosis.lines import workload_models as lines
from gpufleet.domain.patterns import LogPattern
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import listed

KINDS = tuple(pattern.kind for pattern in lines.PATTERNS)
# Experts share their attention layers: an 8x7B model has 47 billion parameters, not 56.
EXPERTS_SHARE = 0.8

_IN_NAME = re.compile(r"(?<![a-z\d])(?:(\d{1,3})x)?(\d{1,4}(?:\.\d{1,2})?)b(?![a-z\d])", re.I | re.ASCII)
_SCALE = {"b": 1e9, "m": 1e6, "k": 1e3}
# The first that matches counts.
_BITS = (
    (r"int8|fp8|float8|w8a|8-?bit", 8),
    (r"awq|gptq|int4|fp4|nf4|w4a|4-?bit|bitsandbytes|bnb|marlin", 4),
    (r"float32|fp32|f32", 32),
    (r"float16|fp16|bf16|f16|half", 16),
)


@dataclass(frozen=True)
class Estimate:
    model: str
    parameters: float
    bits: int
    gpus: int
    # What the log did not say, and what was taken in its place.
    assumed: Sequence[str]
    split_is_known: bool
    signals: Sequence[Signal]

    @property
    def total(self) -> float:
        return self.parameters * self.bits / 8

    @property
    def per_gpu(self) -> float:
        return self.total / self.gpus

    def __str__(self) -> str:
        split = f", or {size(self.per_gpu)} on each of {self.gpus} GPUs" if self.gpus > 1 else ""
        assumed = f" This assumes {listed(self.assumed)}." if self.assumed else ""
        return (
            f"The weights of {self.model or 'its model'} take about {size(self.total)} "
            f"({self.parameters / 1e9:,.4g} billion parameters at {self.bits} bits each){split}.{assumed}"
        )


def estimate(signals: Sequence[Signal]) -> Estimate | None:
    """None where nothing says how many parameters there are."""
    model = _stated(signals, lines.MODEL_NAME, "model")
    counted = _count(_stated(signals, lines.MODEL_PARAMETERS, "parameters"))
    parameters = counted or _in_name(model)
    if not parameters:
        return None
    stated_bits, stated_gpus = _precision(signals, model), _split(signals)
    gpus = stated_gpus or _gpus_held(signals)
    assumptions = (
        (counted, "that its name gives its size"),
        (stated_bits, "16-bit weights"),
        (stated_gpus, f"an even split over the {gpus} GPUs seen" if gpus > 1 else "one GPU"),
    )
    kinds = {pattern.kind for pattern in lines.PATTERNS}
    return Estimate(
        model=model,
        parameters=parameters,
        bits=stated_bits or 16,
        gpus=gpus,
        assumed=[assumption for known, assumption in assumptions if not known],
        split_is_known=bool(stated_gpus),
        signals=[signal for signal in signals if signal.kind in kinds],
    )


def _stated(signals: Sequence[Signal], pattern: LogPattern, name: str) -> str:
    return next((str(s.details.get(name, "")) for s in signals if s.kind == pattern.kind), "")


def _count(text: str) -> float:
    found = re.fullmatch(r"(\d[\d,]*(?:\.\d+)?) ?([bmk])?", text.lower())
    return float(found[1].replace(",", "")) * _SCALE.get(found[2], 1) if found else 0


def _in_name(model: str) -> float:
    sizes = (
        float(each) * (int(experts) * EXPERTS_SHARE if experts else 1)
        for experts, each in _IN_NAME.findall(model)
    )
    return max(sizes, default=0) * 1e9


def _precision(signals: Sequence[Signal], model: str) -> int | None:
    """Quantised weights stay small whatever type the arithmetic is done in."""
    method = _stated(signals, lines.MODEL_QUANTISATION, "method")
    named = _bits(model)
    if named and named < 16:
        return named
    if method:
        return _bits(method) or 4
    # Ollama's tags, such as `name:70b`, and GGUF files are most often 4-bit.
    if not named and re.search(r":\d|gguf", model, re.IGNORECASE):
        return 4
    return _bits(_stated(signals, lines.MODEL_DTYPE, "dtype")) or named


def _bits(text: str) -> int | None:
    if gguf := re.search(r"(?<![a-z\d])i?q([1-8])_", text, re.IGNORECASE):
        return int(gguf[1])
    return next((bits for names, bits in _BITS if re.search(names, text, re.IGNORECASE)), None)


def _split(signals: Sequence[Signal]) -> int:
    tensor = int(_stated(signals, lines.TENSOR_PARALLEL, "ways") or 0)
    pipeline = int(_stated(signals, lines.PIPELINE_PARALLEL, "ways") or 0)
    return tensor * (pipeline or 1)


def _gpus_held(signals: Sequence[Signal]) -> int:
    held = sum(len(pod.gpus) for pod in say.pods_of(signals))
    return held or len(say.gpus_of(s for s in signals if s.kind == Kind.GPU_SEEN)) or 1
