import base64
import csv
import io
import json
from datetime import UTC, date, datetime

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.activity.models import Delivery
from apps.core.errors import Invalid
from apps.incidents.models import Incident
from apps.inventory.models import Cluster
from apps.reliability.models import Import
from apps.reliability.services import imports
from apps.reliability.services.imports import Options, Question
from tests.training.jobs import client_of

pytestmark = pytest.mark.django_db

HEADER = ["Node", "Start", "End", "Cause", "Part replaced"]
ROWS = [
    [
        "n1",
        datetime(2025, 1, 14, 9, 30, tzinfo=UTC),
        datetime(2025, 1, 15, 9, 30, tzinfo=UTC),
        "Lüfter, rear",
        "",
    ],
    ["n2", datetime(2025, 2, 3, 18, 0, tzinfo=UTC), datetime(2025, 2, 6, 18, 0, tzinfo=UTC), "Xid 79", "GPU"],
    [
        "n1",
        datetime(2025, 3, 4, 0, 15, tzinfo=UTC),
        datetime(2025, 3, 4, 12, 15, tzinfo=UTC),
        "Xid 79",
        "GPU tray",
    ],
]
OPTIONS = Options("lab", 10, date(2025, 1, 1), 100)


def sheet(rows=ROWS, header=HEADER, dates="%Y-%m-%d %H:%M", above=(), below=(), encoding="utf-8", **dialect):
    spelt = ([f"{cell:{dates}}" if isinstance(cell, datetime) else cell for cell in row] for row in rows)
    csv.writer(text := io.StringIO(), **dialect).writerows([*above, header, *spelt, *below])
    return text.getvalue().encode(encoding)


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Outages")
    for row in (["GPU outages"], [], HEADER, *ROWS):
        page.append([cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def take(data, options=OPTIONS):
    return imports.store("outages.csv", data, options, actor=None)


def test_a_sheet_gives_three_separate_rates_and_pages_nobody(ask):
    take(sheet())
    report = ask("report", llama="true")
    assert (report["outages"], report["node_days"], report["rate_per_1000_node_days"]["value"]) == (
        3,
        1000,
        3,
    )
    assert report["replacements"] | {"rate_per_100_device_years": None} == {
        "count": 2,
        "trays_or_nodes": 1,
        "other_parts": 0,
        "device_years": pytest.approx(8000 / 365.25),
        "rate_per_100_device_years": None,
    }
    assert report["interruptions"]["rate_per_1000_gpu_days"] is None
    assert report["llama_interruptions"]["count"] == 419
    assert (report["repair_days"]["median"], report["offenders"][0]["node"]) == (1, "n1")
    assert [(each["cause"], each["outages"]) for each in report["causes"]] == [
        ("Xid 79", 2),
        ("Lüfter, rear", 1),
    ]
    assert not (Incident.objects.exists() or Delivery.objects.exists())


SAME = {
    "semicolons": lambda: sheet(delimiter=";", dates="%d.%m.%Y %H:%M", encoding="cp1252"),
    "tabs in UTF-16": lambda: sheet(delimiter="\t", encoding="utf-16"),
    "a byte order mark, and quotes": lambda: sheet(encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda: sheet(lineterminator="\r"),
    "title, blank and total rows": lambda: sheet(
        [ROWS[0], [], ["", "", ""], *ROWS[1:]], above=[["Outages 2025"], []], below=[["Total", 3]]
    ),
    "Excel's hint": lambda: b"sep=;\r\n" + sheet(delimiter=";"),
    "American dates": lambda: sheet(dates="%m/%d/%y %I:%M %p"),
    "named months": lambda: sheet(dates="%d %b %Y %H:%M"),
    "ISO 8601": lambda: sheet(dates="%Y-%m-%dT%H:%M:%SZ"),
    "other names": lambda: sheet(
        header=[" Hostname", "Down since (UTC)", "Back up", "Root cause", "Replaced"]
    ),
    "another order": lambda: sheet([row[::-1] for row in ROWS[::-1]], HEADER[::-1]),
    "durations": lambda: sheet(
        [[r[0], r[1], f"{(r[2] - r[1]).total_seconds() / 3600:.1f}".replace(".", ","), *r[3:]] for r in ROWS],
        [*HEADER[:2], "Downtime (h)", *HEADER[3:]],
        delimiter=";",
    ),
    "a workbook": workbook,
}


@pytest.mark.parametrize("way", SAME)
def test_however_it_is_saved_it_is_the_same_import(way):
    assert not take(sheet()).is_known
    assert take(SAME[way]()).is_known
    assert Import.objects.count() == 1


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (
            sheet([ROWS[0], ["n2", "soon", "", "", ""], ["", *ROWS[2][1:]]]),
            r"Row 3: Start “soon” is no date.*\nRow 4 names no node",
        ),
        (sheet([["n1", ROWS[1][1], ROWS[0][1]]]), "Row 2: End .* is before the start"),
        (sheet([["n1", "2024-12-30", "2025-01-02"]]), "Row 2 begins on 2024-12-30, outside"),
        (sheet([["n1", "14/01/2025"], ["n2", "01/15/2025"]]), "not all written in one order"),
        (sheet(header=["Box", "When it broke"]), "No row is a header"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old or a locked Excel file"),
        (workbook()[:900], "damaged"),
        (b"", "empty"),
        (b"Node,Start (PST)\na,2025-01-14 08:00", "times are in PST"),
        (
            b'[{"node_id": "a", "event_time": 1, "event_type": "fault_end"}]',
            "Event 1 ends a fault that never started",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_wrong_file_names_its_rows_and_leaves_nothing(data, said):
    with pytest.raises(Invalid, match=said):
        take(data)
    assert not Cluster.objects.exists()


def test_what_the_file_cannot_say_is_asked():
    with pytest.raises(Question, match="could be 3 February 2025 or 2 March 2025") as asked:
        take(sheet(ROWS[1:], dates="%d/%m/%Y %H:%M"))
    assert asked.value.option == "date_order"
    with pytest.raises(Question, match="size of the whole fleet"):
        take(sheet(), Options("lab"))


def test_a_trace_pairs_its_events_and_says_nothing_of_replacements(ask):
    events = [
        ("a", 1, "start", "GPU"),
        ("a", 2, "start", "NIC"),
        ("a", 3, "end", "GPU"),
        ("a", 5, "end", "NIC"),
    ]
    take(
        json.dumps(
            [
                {"node_id": n, "event_time": at, "event_type": f"fault_{what}", "fault_type": {"Class": c}}
                for n, at, what, c in events
            ]
        ).encode()
    )
    report = ask("report")
    assert (report["outages"], report["repair_days"]["median"]) == (1, 4)
    assert report["replacements"]["rate_per_100_device_years"] is None


def test_a_longer_sheet_corrects_the_one_before_and_no_day_counts_twice(ask):
    take(sheet(ROWS[:2]), Options("lab", 10, date(2025, 1, 1), 50))
    take(sheet([[*ROWS[0][:3], "Fan", ""], *ROWS[1:]]))
    report = ask("report")
    assert (report["outages"], report["node_days"], report["causes"][1]["cause"]) == (3, 1000, "Fan")


def test_the_upload_asks_previews_and_stores_only_what_it_showed():
    def post(client=None, **more):
        file = SimpleUploadedFile("o.csv", sheet(ROWS[1:], dates="%d/%m/%Y %H:%M"))
        return (client or client_of("manager")).post(
            "/reliability/imports/new/",
            {"file": file, "cluster": "lab", "nodes": 10, **more},
            format="multipart",
        )

    assert "It is 3 February 2025" in post().text
    digest = post(answer="dmy").context["preview"].digest
    assert "changed since the preview" in post(date_order="mdy", digest=digest).text
    assert post(client_of("responder"), date_order="dmy", digest=digest).status_code == 403
    assert not Import.objects.exists()
    assert post(date_order="dmy", digest=digest)["HX-Redirect"] == "/reliability/?cluster=lab"


def test_the_api_imports_and_removing_the_last_import_removes_a_cluster_that_had_nothing_else():
    manager, body = (
        client_of("manager"),
        {"cluster": "lab", "nodes": 10, "file": {"base64": base64.b64encode(workbook()).decode()}},
    )
    assert manager.post("/api/v1/imports/", body | {"dry_run": True}).json()["outages"] == 3
    assert not Import.objects.exists()
    manager.post("/api/v1/imports/", body)
    [listed] = manager.get("/api/v1/imports/").json()["results"]
    assert manager.delete(f"/api/v1/imports/{listed['id']}/").status_code == 204
    assert not Cluster.objects.exists()


def test_rows_download_with_their_intervals_and_text_stays_text():
    take(sheet([[*ROWS[0][:3], "=1+1", ""]]))
    text = client_of("viewer").get("/reliability/report/causes.csv?cluster=lab").content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["cause"], float(row["rate_per_1000_node_days_high"])) == (
        "'=1+1",
        pytest.approx(5.572, abs=1e-3),
    )


def test_spares_are_tried_against_the_record_in_which_nodes_failed_together(ask):
    take(sheet([[f"n{n}", "2025-02-01", "2025-02-04"] for n in range(8)]))
    found = ask("spares", pool=4)
    assert (found["modelled"], found["observed"]) == (2, 8)
    assert {row["spares"]: round(row["observed_short"], 2) for row in found["back_tests"][:3]} == {
        2: 0.03,
        4: 0.03,
        8: 0,
    }
    assert ask("spares", repair_days=0.5)["observed"] == 0


def test_a_wrong_control_is_refused_by_the_api_and_marked_on_the_page():
    take(sheet())
    viewer = client_of("viewer")
    assert "level" in viewer.get("/api/v1/reliability/spares/?cluster=lab&level=100").json()["detail"]
    assert "It is ignored" in viewer.get("/reliability/spares/?level=nan").text


@pytest.mark.parametrize("order", [1, -1])
def test_outages_and_replacements_may_be_kept_in_two_sheets(ask, order):
    swaps = sheet([[ROWS[1][0], ROWS[1][1], "GPU"]], ["Node", "Date", "Part replaced"])
    first, second = [swaps, sheet([row[:4] for row in ROWS], HEADER[:4])][::order]
    take(first)
    assert (ask("report")["rate_per_1000_node_days"] is None) == (first is swaps)
    take(second)
    report = ask("report")
    assert (report["outages"], report["node_days"], report["replacements"]["count"]) == (3, 1000, 1)
    assert report["replacements"]["device_years"] == pytest.approx(8000 / 365.25)


def test_two_sheets_of_the_same_days_cannot_name_more_nodes_than_the_fleet_has():
    take(sheet([[f"a{n}", *ROWS[0][1:]] for n in range(6)]))
    with pytest.raises(Invalid, match="name 12 nodes in a fleet of 10"):
        take(sheet([[f"b{n}", *ROWS[0][1:]] for n in range(6)]))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (
            'Node,Start\n"gpu-[08-10,14], b",2025-01-14',
            [{"node": n} for n in ("gpu-08", "gpu-09", "gpu-10", "gpu-14", "b")],
        ),
        ('Node,Start,Part replaced\na,2025-01-14,"GPU reseated, not replaced"', [{"replaced": None}]),
        ("Node,Start,GPU replaced?\na,2025-01-14,pending", [{"replaced": None}]),
        (
            "Node,Start,Part\na,2025-01-14,2x GPU\nb,2025-01-14,GPU x8\nc,2025-01-14,GPU 3",
            [{"cards": 2}, {"replaced": "tray"}, {"cards": 1}],
        ),
        ("Node,Start,End\na,2025-01-14,2025-01-14", [{"ended_at": None, "is_open": False}]),
        (
            "Node,Start,End,Status\na,2025-01-14,,Closed\nb,2025-01-14,,Open",
            [{"is_open": False}, {"is_open": True}],
        ),
        (
            "Node,Date,Start time,End time\na,2025-01-14,22:00,01:30",
            [{"ended_at": datetime(2025, 1, 15, 1, 30, tzinfo=UTC)}],
        ),
    ],
)
def test_cells_as_people_fill_them(text, read):
    rows = imports.preview(text.encode(), OPTIONS, actor=None).first_rows
    assert [{name: getattr(row, name) for name in each} for row, each in zip(rows, read, strict=True)] == read
