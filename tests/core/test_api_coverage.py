"""Whatever a page can change, the API can too; and its schema names every operation."""

import re
from collections import Counter

from django.http import Http404
from django.test import RequestFactory
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator

from apps.access.services import users

# For each page that takes a POST, the API's calls that do the same.
COUNTERPARTS = {
    "access": {
        "account": "POST tokens",
        "add_token": "POST tokens",
        "revoke_token": "POST token_revoke",
        "add_person": "POST users",
        "person": "PATCH user",
        "add_team": "POST teams",
        "team": "PATCH team",
        "remove_team": "DELETE team",
    },
    "catalog": {"runbook": "PUT runbook"},
    "collection": {
        "add_cluster": "POST connections",
        "credentials": "PUT connection_credentials",
        "edit_cluster": "PATCH connection_settings",
        "check_cluster": "POST connection_check",
        "remove_cluster": "DELETE connection",
        "add_token": "POST connection_tokens",
    },
    "incidents": {
        "open": "POST incidents",
        **{
            verb: f"POST incident_{verb}"
            for verb in ("acknowledge", "take", "hand_over", "severity", "report")
        },
        **{verb: f"POST incident_{verb}" for verb in ("mitigate", "merge", "separate", "resolve", "reopen")},
        **dict.fromkeys(("rule_in", "rule_out", "rule_open"), "POST incident_rule"),
        **dict.fromkeys(("pin", "annotate"), "PATCH incident_signal"),
        "add_note": "POST incident_notes",
        "edit_note": "PUT incident_note",
        "attach": "POST incident_files",
        "remove_file": "DELETE incident_file",
        "write_update": "POST incident_updates, PUT incident_update_draft",
    },
    "inventory": {"take_out": "POST device_take_out"},
    "learning": {"verdict": "POST incident_verdict", "repair": "POST incident_repairs"},
    "paging": {
        "retry": "POST message_retry",
        "acknowledge": "POST alert_acknowledge",
        **dict.fromkeys(("needed", "needless"), "POST alert_rate"),
        "add_route": "POST routes",
        "edit_route": "PATCH route",
        "test_route": "POST route_test",
        "remove_route": "DELETE route",
        "add_silence": "POST silences",
        "end_silence": "POST silence_end",
    },
    "pastes": {"new": "POST diagnose", "file_under": "POST paste_incident"},
    "postmortems": {
        "rules": "PATCH review_rules",
        "start": "POST reviews",
        "edit": "PATCH review",
        "milestone": "PUT review_milestone",
        **{verb: f"POST review_{verb}" for verb in ("assign", "submit", "withdraw", "reopen", "add_action")},
        "judge": "POST review_sign_off, POST review_send_back",
        "comment": "POST review_comments",
        "action_edit": "PATCH corrective_action",
        **{f"action_{verb}": f"POST corrective_action_{verb}" for verb in ("done", "verify", "drop")},
    },
    "reliability": {
        "upload": "POST imports",
        "remove_import": "DELETE import",
        "hold": "POST rollout_hold",
        "release": "POST rollout_release",
    },
    "remediation": {
        "request_plan": "POST plans",
        **dict.fromkeys(("request_action", "request_for_pod"), "POST actions"),
        **{verb: f"POST plan_{verb}" for verb in ("approve", "reject", "cancel")},
        **{verb: f"POST action_{verb}" for verb in ("override", "review", "settle", "amend")},
        "sweep_node": "POST sweeps",
        **{f"{verb}_sweep": f"POST sweep_{verb}" for verb in ("approve", "cancel")},
        "stop": "POST stop",
        "start": "POST start",
        "reset": "POST breaker_reset",
        **dict.fromkeys(("limit", "exclude", "preauthorise"), "PATCH policy"),
        "take_node": "POST node_hand_over",
        **{f"{verb}_node": f"POST node_{verb}" for verb in ("hand_over", "dismiss", "repair", "retire")},
        "set_baseline": "POST validation_baseline",
    },
    "slos": {
        "agree": "POST slos",
        "change": "PATCH slo",
        "drop": "DELETE slo",
        "first_token": "POST studies",
    },
    "training": {"reporting": "POST connection_tokens", "hangs": "POST job_hangs", "swap": "POST job_swaps"},
    "tuning": {"try": "POST trials", "save": "PATCH thresholds"},
}


def routes_by_app():
    """The sign-in and password pages have no namespace, and so are left out."""
    included = [each for each in get_resolver().url_patterns if isinstance(each, URLResolver)]
    return {each.namespace: {route.name: route for route in each.url_patterns} for each in included}


def takes_a_post(route, admin):
    """A view that refuses a method says which it takes. One that refuses none may write."""
    request = RequestFactory().trace("/")
    request.user = admin
    try:
        reply = route.callback(request, **dict.fromkeys(route.pattern.converters, 1), **route.default_args)
    except Http404:
        return True
    return "POST" in reply.get("Allow", "POST")


def test_every_page_that_writes_has_its_call_in_the_api(db):
    apps, admin = routes_by_app(), users.add("admin", ["admin"])
    api = apps.pop("api")
    writing = {(app, name) for app in apps for name, route in apps[app].items() if takes_a_post(route, admin)}
    assert writing == {(app, name) for app, pages in COUNTERPARTS.items() for name in pages}
    calls = {call for pages in COUNTERPARTS.values() for each in pages.values() for call in each.split(", ")}
    for method, name in map(str.split, calls):
        assert hasattr(api[name].callback.cls, method.lower()), (method, name)


def test_every_operation_has_a_summary_a_tag_and_an_id_of_its_own():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    operations = [operation for methods in paths.values() for operation in methods.values()]
    assert [each["operationId"] for each in operations if not (each.get("summary") and each["tags"])] == []
    # drf-spectacular settles a collision by numbering.
    ids = Counter(re.sub(r"_\d+$", "", each["operationId"]) for each in operations)
    assert [name for name, count in ids.items() if count > 1] == []
