import base64
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.domain import kube
from gpufleet.parsers.redact import mask, mask_spec

# Keys are put together here so that no scanner takes this file for a leak.
BODY = "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF3hJ5"
KEY_LINES = [base64.b64encode(bytes(range(start, start + 48))).decode() for start in (0, 48, 96)] + [
    "Zm9vYg=="
]
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
ERROR = "RuntimeError: CUDA error: an illegal memory access was encountered"


@pytest.mark.parametrize(
    ("context", "secret"),
    [
        ("Authorization: Bearer @@", "letters"),
        ("sent Bearer @@ to the server", BODY),
        ("sent Basic @@ to the server", base64.b64encode(b"user:pass").decode()),
        ("got @@.", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
        ("postgres://app:@@@db:5432/jobs", "p@ss/w0rd"),
        ("redis://:@@@cache", "hunter2"),
        ("git clone https://@@@git.example/x.git", BODY),
        ("GET /o?X-Amz-Expires=60&X-Amz-Signature=@@&part=1", "0af3" * 16),
        ("GET /o?sv=2024&sig=@@ failed", "ab%2Fcd%3D"),
        ("id @@", "AKIA" + "A1" * 8),
        *[
            ("with @@, then", prefix + BODY)
            for prefix in ("ghp_", "hf_", "xoxb-", "sk-", "sk-proj-", "wandb_v1_")
        ],
        ("\x1b[31m@@\x1b[0m", "hf_" + BODY),
        ("wandb login --relogin @@", "0a" * 20),
        ("WANDB_API_KEY=@@ python train.py", "0a" * 20),
        ("AWS_SECRET_ACCESS_KEY = @@", "abc/def+123"),
        ("password=@@ user=app", "a,b&c"),
        ("Server=db;Pwd=@@;Database=jobs", "hunter2"),
        ("Args(hf_token='@@', lr=0.1)", "two words"),
        ('{"api_key": "@@", "n": 1}', 'a\\"b'),
        ('{\\"clientSecret\\":\\"@@\\"}', "hunter2"),
        ('{"password": "@@', "cut off"),
        ("  token: @@", "letters"),
        ("signing in with password: @@", "letters"),
        ("using token: @@ for the hub", "abc123def"),
        ("train.py --hf-token @@ --lr 3", "letters"),
        ("['train.py', '--api-key', '@@']", "letters"),
        ("curl -sS -u app:@@ localhost", "hunter2"),
    ],
)
def test_masks_the_secret_and_nothing_around_it(context, secret):
    masked = context.replace("@@", "[masked]", 1)
    assert mask(context.replace("@@", secret, 1)) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        ERROR,
        "NVRM: GPU at PCI:0000:9a:00: GPU-6cad4a26-8d11-6ece-1738-f7d93d9c1724",
        f"docker://trainer:1.2@sha256:{'0a' * 32} at commit {'0a' * 20}",
        "max_tokens=512 tokenizer=meta-llama/Llama-3 --max-tokens 512 --tokenizer gpt2 --token-file /run/t",
        "eos_token='</s>' pad_token=PAD time_per_token=0.02 ms/token: 12.5 use_auth_token=True token=None",
        'secret "hub-token" not found; secretName: hub-token',
        "failed to fetch oauth token: unexpected status: 401 Unauthorized",
        "failed to get secret: timeout",
        "SyntaxError: Unexpected token: '<'",
        "Access denied (using password: YES)",
        "error: --token is required",
        "--token $HF_TOKEN --password=$(DB_PASSWORD) --use-auth-token --lr 3",
        'Basic authentication failed: missing Bearer token. Bearer realm="registry"',
        "PWD=/workspace in hf_hub_download, pod task-0123456789abcdef0123456789",
        "http://127.0.0.1:8080/users/app@example failed",
    ],
)
def test_ordinary_text_is_untouched(text):
    assert mask(text) == text


@pytest.mark.parametrize("prefix", ["", "2026-03-06T21:34:31Z [rank0]: "])
@pytest.mark.parametrize(
    "key",
    [[BEGIN, *KEY_LINES, END], [BEGIN, *KEY_LINES[:2]], [*KEY_LINES[1:], END]],
    ids=["whole", "head", "tail"],
)
def test_a_private_key_is_masked_even_when_cut_off(key, prefix):
    masked = mask("\n".join(prefix + line for line in [*key, ERROR]))
    assert masked.split("\n") == [f"{prefix}[masked]"] * len(key) + [prefix + ERROR]


def test_a_private_key_cut_in_the_middle_of_a_line_leaves_nothing():
    assert mask(f"{BEGIN}\n{KEY_LINES[0]}\n{KEY_LINES[1][:20]}") == "[masked]\n[masked]\n[masked]"


def test_a_private_key_inside_json_is_masked():
    text = json.dumps({"pem": "\n".join([BEGIN, *KEY_LINES, END]), "id": 7})
    assert json.loads(mask(text)) == {"pem": "[masked]", "id": 7}


def test_characters_that_postgresql_refuses_are_removed_before_matching():
    assert mask("pass\0word=hunter2 \ud800é") == "password=[masked] é"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(max_size=30), st.text(max_size=30))
def test_no_neighbouring_text_saves_a_key(before, after):
    assert BODY not in mask(f"{before} hf_{BODY} {after}")


def pod_spec(secret):
    container = {
        "command": ["train", "--hf-token"],
        "args": [secret, "--max-tokens", "512", f"--db-password={secret}", "--use-auth-token", "--lr=3"],
        "resources": {"limits": {"nvidia.com/gpu": "8"}},
        "volumeMounts": [
            {"name": "token", "mountPath": "/run/token", "subPath": f"password={secret.split()[0]}"}
        ],
    }
    volumes = [
        {"name": "token", "secret": {"secretName": f"sk-{BODY}", "defaultMode": 256}},
        {"name": "data", "persistentVolumeClaim": {"claimName": "api-key"}},
        {"name": "share", "csi": {"volumeAttributes": {"accountKey": secret, "bucket": "runs"}}},
    ]
    manifest = {"containers": [container], "initContainers": [container], "volumes": volumes}
    return msgspec.convert(manifest | {"nodeSelector": {"token": "pool-a"}}, kube.PodSpec)


def test_a_spec_loses_its_secrets_and_nothing_else():
    assert mask_spec(pod_spec("two words")) == pod_spec("[masked]")


def test_absurd_nesting_in_a_volume_is_cut_short():
    volume = {"password": "hunter2"}
    for _ in range(5000):
        volume = {"options": volume}
    assert b"hunter2" not in msgspec.json.encode(mask_spec(kube.PodSpec(volumes=[volume])))
