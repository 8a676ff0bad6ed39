"""The Dockerfile, the compose file and the chart, short of running them."""

import csv
import json
import re
import shlex
import tomllib

import click
import pytest
import yaml

from gpufleet import hostjobs
from gpufleet.celery import QUEUES
from gpufleet.cli import main
from gpufleet.connectors.kubernetes import account_manifest
from gpufleet.domain.telemetry import Field
from gpufleet.parsers.exporter import parse_metrics
from tests.support.deploying import CHART, ROOT, compose, filled_in, helm, template

AGENT = {"enabled": True, "cluster": "prod", "ca": {"secretName": "authority"}}
EVERYTHING = {
    "server": {
        "publicUrl": "https://gpufleet.example",
        "trustedProxies": ["127.0.0.0/8", "127.9.0.1"],
        "settings": {"HSTS_SECONDS": 31536000, "GPUFLEET_TLS_REDIRECT": False},
    },
    "web": {"replicas": 2},
    "ingress": {"enabled": True, "tlsSecret": "certificate"},
    "oidc": {
        "issuer": "https://sso.example",
        "clientId": "gpufleet",
        "clientSecret": {"secretName": "sso"},
        "ca": {"secretName": "sso"},
        "name": "SSO",
        "scopes": ["groups"],
        "groupsClaim": "roles",
        "groups": {"admin": ["gpu-admins", "sre"]},
    },
    "actions": {"enabled": True, "config": {"minutes": {"drain": 45}}},
    "agent": AGENT,
    "monitoring": {"serviceMonitor": {"enabled": True}, "prometheusRule": {"enabled": True}},
    "dcgmCounters": {"enabled": True, "dcgmVersion": "4.5.3"},
}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return template(tmp_path_factory.mktemp("chart"), EVERYTHING)


def pod(objects, name, kind="Deployment"):
    return objects[kind, f"gpufleet-{name}"]["spec"]["template"]["spec"]


def parsed(arguments):
    """The options, as the command itself reads them."""
    name, *rest = arguments
    command = main.get_command(click.Context(main), name)
    options, extra, _ = command.make_parser(click.Context(command)).parse_args(rest)
    assert extra == []
    return options


def assert_queues_are_apart(commands):
    served = [set(parsed(command)["queues"]) for command in commands if command[0] == "worker"]
    assert sorted(queue for queues in served for queue in queues) == sorted(QUEUES)
    assert all(len(queues & {"collect", "diagnose", "act"}) == 1 for queues in served)


def test_the_image_is_not_root_and_gets_all_that_the_wheel_needs_and_no_more():
    steps = [line.partition(" ") for line in (ROOT / "Dockerfile").read_text().splitlines()]
    last = {word: rest for word, _, rest in steps}
    assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", last["USER"])
    assert parsed(json.loads(last["CMD"]))

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    ignored = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if line[0] != "#"]
    assert ignored[0] == "*"
    assert {line[1:] for line in ignored if line[0] == "!"} == {
        *needed,
        *(project["project"]["readme"], "pyproject.toml", "constraints.txt"),
    }


def test_compose_keeps_the_queues_apart_checks_every_service_and_publishes_only_the_pages(tmp_path):
    services = compose(tmp_path, "\N{BYTE ORDER MARK}" + filled_in().replace("\n", "\r\n"))

    ours = [service for service in services.values() if "build" in service]
    assert_queues_are_apart([service["command"] for service in ours])
    assert all(service["read_only"] and service["cap_drop"] == ["ALL"] for service in ours)
    assert {name for name, service in services.items() if "healthcheck" not in service} == {"migrate"}
    published = [(name, port["host_ip"]) for name in services for port in services[name].get("ports", [])]
    assert published == [("web", "127.0.0.1")]
    password = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert re.fullmatch("[0-9a-f]{64}", password)
    assert {service["environment"]["GPUFLEET_DATABASE_PASSWORD"] for service in ours} == {password}


def test_compose_has_no_default_secret(tmp_path):
    complaint = compose(tmp_path, (ROOT / ".env.example").read_text(), status=1)
    assert re.search("GPUFLEET_[A-Z_]+ .* set it in .env", complaint)


def test_the_chart_passes_lint(tmp_path):
    said = helm(tmp_path, "lint", CHART, "--strict", "--kube-version=1.34.0", values=EVERYTHING)
    assert "0 chart(s) failed" in said


def test_the_chart_keeps_the_queues_apart_and_the_agent_takes_its_arguments(everything):
    names = ("collect", "diagnose", "act")
    assert_queues_are_apart([pod(everything, name)["containers"][0]["args"] for name in names])

    agent = pod(everything, "agent", "DaemonSet")
    options = parsed(agent["containers"][0]["args"]).values()
    assert {"prod", "http://gpufleet-web.gpufleet.svc:80", "/etc/gpufleet/ca.crt"} <= set(map(str, options))
    assert agent["automountServiceAccountToken"] is False


def test_the_chart_and_the_example_set_only_what_the_product_reads(everything):
    variables = everything["ConfigMap", "gpufleet-settings"]["data"]
    wanted = {
        "GPUFLEET_HSTS_SECONDS": "31536000",
        "GPUFLEET_TLS_REDIRECT": "off",
        "GPUFLEET_OIDC_ADMIN_GROUPS": "gpu-admins,sre",
    }
    assert variables.items() >= wanted.items()

    files = [ROOT / "gpufleet/environment.py", *(ROOT / "gpufleet/settings").glob("*.py")]
    read = set(re.findall(r'\("([A-Z_]+)"', "".join(file.read_text() for file in files)))
    read |= {f"{name}_FILE" for name in read} | {"OIDC_ADMIN_GROUPS"}
    given = re.findall(r"GPUFLEET_(\w+)", " ".join(variables) + (ROOT / ".env.example").read_text())
    assert set(given) - read == set()


def test_the_actions_file_and_the_alert_rules_arrive_whole(everything, tmp_path):
    (tmp_path / "actions.yaml").write_text(
        everything["ConfigMap", "gpufleet-actions"]["data"]["actions.yaml"]
    )
    assert hostjobs.load(str(tmp_path / "actions.yaml")).namespace == "gpufleet-jobs"

    rules = everything["PrometheusRule", "gpufleet-alerts"]["spec"]
    assert rules["groups"] == yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"]


def rights(objects):
    return {
        (item["metadata"].get("namespace"), group, resource, verb)
        for item in objects
        for rule in item.get("rules", [])
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        for verb in rule["verbs"]
    }


def test_the_chart_grants_just_the_rights_that_the_product_asks_for(everything, tmp_path):
    by_default = rights(template(tmp_path).values())

    assert {verb for *_, verb in by_default} == {"get", "list", "watch"}
    assert by_default == rights(yaml.safe_load_all(account_manifest("gpufleet", "gpufleet")))
    to_act = account_manifest("gpufleet", "gpufleet", "gpufleet-jobs")
    assert rights(everything.values()) == rights(yaml.safe_load_all(to_act))


def test_servers_of_your_own_replace_the_bundled_ones(tmp_path):
    values = {name: {"external": {"secretName": f"our-{name}"}} for name in ("postgresql", "redis")}
    objects = template(tmp_path, values | {"server": {"existingSecret": "ours"}})

    assert [name for _, name in objects if re.search("postgresql|redis|secrets", name)] == []
    variables = objects["ConfigMap", "gpufleet-settings"]["data"]
    assert {name for name in variables if re.search("DATABASE|BROKER", name)} == {
        "GPUFLEET_DATABASE_URL_FILE",
        "GPUFLEET_BROKER_URL_FILE",
    }
    [sources] = [
        each["projected"]["sources"] for each in pod(objects, "web")["volumes"] if "projected" in each
    ]
    assert {each["secret"]["name"] for each in sources[1:]} == {"ours", "our-postgresql", "our-redis"}


def test_a_release_of_the_agent_alone_has_no_rights(tmp_path):
    values = {"server": {"enabled": False}, "agent": AGENT | {"serverUrl": "https://gpufleet.example"}}
    assert list(template(tmp_path, values)) == [("DaemonSet", "gpufleet-agent")]


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"image": {}}, "image.repository"),
        ({"action": {"enabled": True}}, "'action'"),
        # As text it would count as true.
        ({"actions": {"enabled": "false"}}, "boolean"),
        ({"actions": {"enabled": True, "namespace": "gpufleet"}}, "must not be the release's"),
        ({"agent": {"enabled": True}}, "agent.cluster"),
        ({"agent": AGENT, "server": {"enabled": False}}, "agent.serverUrl"),
        ({"ingress": {"enabled": True}}, "server.publicUrl"),
        ({"workers": {"act": {"queues": ["act"]}}}, "the queue page"),
        ({"dcgmCounters": {"enabled": True}}, "dcgmVersion"),
    ],
)
def test_a_mistake_in_the_values_is_named(tmp_path, values, complaint):
    assert complaint in template(tmp_path, values, status=1)


def exported(objects):
    """The GPU as gpufleet sees it, from an exporter that has this counters file."""
    rows = csv.reader(objects["ConfigMap", "gpufleet-dcgm-counters"]["data"]["dcgm-metrics.csv"].splitlines())
    labels = '{gpu="0",UUID="GPU-00000000-0000-0000-0000-000000000001"}'
    lines = [f"{name}{labels} 1\n" for name, kind, _help in rows if kind.strip() != "label"]
    [gpu] = parse_metrics("".join(lines).encode()).gpus
    return gpu


def test_the_counters_turn_on_every_field_that_gpufleet_reads(everything):
    assert set(exported(everything).values) == set(Field)


def test_an_older_exporter_gets_no_counter_that_would_stop_it(tmp_path):
    objects = template(
        tmp_path, {"dcgmCounters": {"enabled": True, "dcgmVersion": "4.1.1-4.0.4-ubuntu22.04"}}
    )
    assert set(Field) - set(exported(objects).values) == {
        Field.SRAM_THRESHOLD_EXCEEDED,
        Field.NVLINK_PACKED_BER,
        Field.RECOVERY_ACTION,
    }


def test_every_gpufleet_command_in_the_guide_exists():
    text = (ROOT / "docs/deploy.md").read_text().replace("\\\n", " ")
    found = re.findall(r"(?:-- |exec (?:-T )?web )gpufleet ([^|<>\n#]+)", text)
    assert len(found) >= 6
    for line in found:
        command, words = main, shlex.split(line)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        assert command, line
        command.make_parser(click.Context(command)).parse_args(words)
