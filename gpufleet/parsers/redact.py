"""Masks the secrets that can be recognised, and keeps what a diagnosis reads.

A secret is known by its shape or by the name it is given. One that has neither passes through.
"""

import base64
import binascii
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from gpufleet.domain import kube
from gpufleet.parsers.private_keys import replace_private_keys

MASK = "[masked]"
_MAX_DEPTH = 32

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SHAPES = re.compile(
    r"""
    # A key may follow an escaped line end or a colour code, but not part of a word.
    (?=[eAghxsnwy]) (?: (?<![\w-]) | (?<=\\[nt]) | (?<=[\[;]\dm) | (?<=[\[;]\d\dm) ) (?:
        eyJ[\w-]{8,}+(?:\.[\w-]{4,}+){1,4}+          # JWT
      | A[KS]IA[A-Z0-9]{16}\b                        # AWS
      | AIza[\w-]{35} | ya29\.[\w.-]{20,}            # Google
      | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{20,} | glpat-[\w-]{20,}
      | hf_[A-Za-z0-9]{20,}+(?!_)
      | wandb_v1_\w{20,}
      | (?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}
      | sk-(?:proj|ant|svcacct|admin|or)-[\w-]{20,} | sk-[A-Za-z0-9]{20,}
      | nvapi-[\w-]{20,}                             # NVIDIA
    )""",
    re.VERBOSE | re.ASCII,
)
# In each of these, the first group is the context to keep and the rest is the secret.
_IN_CONTEXT = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        # Neither a port with a path nor an image's tag with a digest is a password.
        r"""(://[^\s/:@"'\[]{0,256}+:)(?!\d{1,5}[/?,])(?:(?!://)[^\s"']){1,512}(?=@(?!sha\d{3}:))""",
        r"(https?://)[\w-]{20,256}+(?=@)",
        r"((?:[?&]|&amp;|\\u0026)(?i:(?:x-amz-|x-goog-)?(?:signature|credential)|sig|key)=)[^\s&\"'\\)]+",
        r"(hooks\.slack\.com/(?:services|workflows|triggers)/)[\w/-]+",
        r"(wandb(?: login|\.login\()[ \w='\"-]{0,40}?)(?:local-)?[0-9a-f]{40}\b",
        r"""(curl [^\n]{0,200}?(?:-u|--user)[ =]["']?[^\s:]{1,100}+:)[^\s"']+""",
        r"((?:Bearer|bearer|BEARER) {1,8})(?![A-Za-z][a-z]{0,18}(?:[^\w.~+/-]|\.?(?:\s|$)))[\w.~+/-]{6,}=*",
    )
)
_BASIC = re.compile(r"([Bb]asic {1,8})([A-Za-z0-9+/]{4,}={0,2})")

# A name counts only if it ends so, which leaves out max_tokens, tokenizer, secretName and token_file.
_NAME = (
    r"(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|authorization|cookie"
    r"|(?:db|pg|mysql|redis|smtp|admin)[_-]?pass"
    r"|(?:api|access|secret|private|account|license|encryption|signing|master|auth|wandb|openai|ngc)[_.-]?key)"
)
_SECRET_NAME = re.compile(rf"{_NAME}$", re.IGNORECASE)
_SECRET_FLAG = re.compile(rf"--?[\w.-]{{0,60}}{_NAME}", re.IGNORECASE)
_FLAG_START = re.compile(r"(?<![\w.-])--?[\w.-]*$")
_MODEL_TOKEN = re.compile(
    r"(?:(?<![a-z])(?:[be]os|eo[dt]|pad|unk|sep|cls|mask|stop|start|end|per|next|first|last|max|special|image)"
    r"[_ -]|/)token$",
    re.IGNORECASE,
)
_NAMED = re.compile(
    rf"""(?=[acdemnoprstwl])({_NAME})"""
    r"""((?:\\{0,3}["'])?\]?[ \t]{0,8}(?:=>|=(?!=)|:(?!:))[ \t]{0,8}|["'], ?(?=["'])|[ \t]{1,8})""",
    re.IGNORECASE | re.ASCII,
)
_VALUE = re.compile(
    r"""
    (?:(?:Bearer|Basic|Token|ApiKey)[ ](?=\S))?+ (?:
        \\{1,3}"((?:(?!\\{1,3}")[^\n])*+)
      | b?"((?:[^"\\\n]|\\.)*+)
      | b?'((?:[^'\\\n]|\\.)*+)
        # Punctuation is part of a bare value unless it ends it or starts the next name.
      | (?![\[{])((?:[^\s"'`,;&)}\]\\]|[,;&)}\]\\](?![\s"',;&)}\]]|$|[\w.-]{1,40}=))++)
    )""",
    re.VERBOSE,
)
_NO_SECRET = re.compile(
    r"|true|false|none|null|nil|yes|no"
    r"|\*{1,40}|<[^<>]{1,30}>|\$[({]?[a-z_]\w{0,80}[)}]?|(?:\w{1,10} )?\[masked\]",
    re.IGNORECASE,
)
_PROSE = re.compile(r"(?:[A-Za-z][a-z']{0,15}|[A-Z]{2,5}|[\d.]{1,6}|\W{1,3})[:.]?")
_AFTER_FLAG_IN_PROSE = re.compile(r"is|was|or|and|to|not|must|flag|option|argument|requires")


def mask(text: str) -> str:
    """The text with its secrets masked, and without the characters that PostgreSQL refuses."""
    text = replace_private_keys(_UNSTORABLE.sub("", text), MASK)
    text = _SHAPES.sub(MASK, text)
    for pattern in _IN_CONTEXT:
        text = pattern.sub(rf"\1{MASK}", text)
    return "".join(_around_named_secrets(_BASIC.sub(_mask_basic, text)))


def mask_spec(spec: kube.PodSpec) -> kube.PodSpec:
    """Mask command lines, volumes and mounts. Names, and all that decides placement, stay as they are."""
    return replace(
        spec,
        containers=[_mask_container(container) for container in spec.containers],
        init_containers=[_mask_container(container) for container in spec.init_containers],
        volumes=_mask_tree(spec.volumes),
    )


def _mask_basic(found: re.Match[str]) -> str:
    try:
        decoded = base64.b64decode(found[2]).decode()
    except (binascii.Error, UnicodeDecodeError):
        return found[0]
    return found[1] + MASK if ":" in decoded else found[0]


def _around_named_secrets(text: str) -> Iterator[str]:
    position = 0
    for named in _NAMED.finditer(text):
        if named.start() >= position and (secret := _secret_after(named)):
            yield text[position : secret[0]] + MASK
            position = secret[1]
    yield text[position:]


def _secret_after(named: re.Match[str]) -> tuple[int, int] | None:
    """Where the value after a secret's name lies, unless this is only a sentence that uses the word."""
    text, name, separator = named.string, named[1].lower(), named[2]
    before = text[max(0, named.start() - 80) : named.start()]
    assigned = ":" in separator or "=" in separator
    if _MODEL_TOKEN.search(before[-12:] + name) or not (assigned or _FLAG_START.search(before)):
        return None
    # PWD is the working directory.
    if name == "pwd" and text.startswith(("/", '"/', "'/"), named.end(), named.end() + 2):
        return None
    if not assigned and text.startswith("-", named.end()):
        return None
    found = _VALUE.match(text, named.end())
    if not found or not found.lastindex:
        return None
    value, bare = found[found.lastindex], found.lastindex == _VALUE.groups
    if _NO_SECRET.fullmatch(value) or text.startswith(MASK, named.end()):
        return None
    if not assigned and bare and _AFTER_FLAG_IN_PROSE.fullmatch(value):
        return None
    # "failed to get token: connection refused" is an error, where "  token: abc" is a setting.
    in_sentence = separator.startswith(":") and before.endswith(" ") and before[-2:-1].isalpha()
    goes_on = text.startswith(" ", found.end()) or not name.startswith("pass")
    if in_sentence and goes_on and _PROSE.fullmatch(value):
        return None
    return found.span(found.lastindex)


def _is_secret_name(name: str) -> bool:
    ending = name[-80:]
    return bool(_SECRET_NAME.search(ending)) and not _MODEL_TOKEN.search(ending)


def _mask_value(value: str) -> str:
    return value if _NO_SECRET.fullmatch(value) else MASK


def _mask_container(container: kube.Container) -> kube.Container:
    # One list, because a flag can end the command and have its value in the args.
    words = [*container.command, *container.args]
    masked = [_mask_argument(word, previous) for previous, word in zip(["", *words], words, strict=False)]
    return replace(
        container,
        command=masked[: len(container.command)],
        args=masked[len(container.command) :],
        volume_mounts=_mask_tree(container.volume_mounts),
    )


def _mask_argument(word: str, previous: str) -> str:
    if _is_secret_flag(previous) and not word.startswith("--"):
        return _mask_value(word)
    # No shell splits this value, so it runs to the end of the argument, spaces and all.
    flag, equals, value = word.partition("=")
    return flag + equals + _mask_value(value) if _is_secret_flag(flag) else mask(word)


def _is_secret_flag(word: str) -> bool:
    return bool(_SECRET_FLAG.fullmatch(word)) and _is_secret_name(word)


def _mask_tree(value: Any, key: str = "", depth: int = 0) -> Any:
    if depth > _MAX_DEPTH:
        return MASK
    if isinstance(value, dict):
        return {_UNSTORABLE.sub("", name): _mask_tree(item, name, depth + 1) for name, item in value.items()}
    if isinstance(value, list):
        return [_mask_tree(item, key, depth + 1) for item in value]
    if not isinstance(value, str):
        return value
    if key in ("name", "key") or key.endswith("Name"):
        return _UNSTORABLE.sub("", value)
    return _mask_value(value) if _is_secret_name(key) else mask(value)
