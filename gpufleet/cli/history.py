"""`gpufleet history` and `gpufleet report`."""

from typing import IO, TYPE_CHECKING, Any

import click

from gpufleet.cli.support import BadInput, with_database

if TYPE_CHECKING:
    from apps.reliability.studies.report import Report


@click.group()
def history() -> None:
    """Bring in a fleet's past."""


@history.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--cluster", required=True, metavar="NAME", help="A new name makes a cluster that has only history."
)
@click.option("--nodes", metavar="N", help="The size of the fleet, with the nodes that never failed.")
@click.option("--start", metavar="YYYY-MM-DD", help="The first day of the record.")
@click.option("--days", metavar="N", help="How many days it covers.")
@click.option("--gpus-per-node", metavar="N")
@click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="For dates such as 03/04/2025.")
@click.option(
    "--time-zone", metavar="ZONE", help="For times that name none, such as Europe/Berlin. Otherwise UTC."
)
@click.option("--dry-run", is_flag=True, help="Show what would be imported.")
@with_database
def import_(file: IO[bytes], dry_run: bool, **given: Any) -> None:
    """Import a CSV or Excel sheet of outages and replacements, or a fault trace. It never pages."""
    from pathlib import PurePath

    from apps.reliability.forms import ImportForm
    from apps.reliability.services import imports
    from gpufleet.domain.words import counted
    from gpufleet.parsers.history.tables import MAX_BYTES

    options, data = ImportForm(given).options(), file.read(MAX_BYTES + 1)
    try:
        seen = (
            imports.preview(data, options, actor=None)
            if dry_run
            else imports.store(PurePath(file.name).name, data, options, actor=None)
        )
    except imports.Question as question:
        answers = " or ".join(f"{value} ({meaning})" for value, meaning in question.answers.items())
        raise BadInput(
            f"{question}\nGive --{question.option.replace('_', '-')} {answers}".rstrip() + "."
        ) from None
    verb = (
        "Already imported, so nothing changed:"
        if seen.is_known
        else "Would import"
        if dry_run
        else "Imported"
    )
    swaps = "" if seen.replacements is None else f" and {counted(seen.replacements, 'replacement')}"
    what = (
        f"{counted(seen.outages, 'outage')}{swaps} on {seen.nodes} nodes, from {seen.began_at:%Y-%m-%d} up to"
        f" {seen.ended_at:%Y-%m-%d},"
    )
    where = f"{'the new cluster' if seen.is_new_cluster else 'cluster'} {seen.cluster}"
    click.echo(
        "\n".join(
            (
                f"{verb} {what if seen.first_rows else f'a list of {seen.listed_nodes} nodes'} into {where}.",
                *seen.notes,
            )
        )
    )


@click.group()
def report() -> None:
    """Print figures from the record."""


@report.command()
@click.option("--cluster", required=True, metavar="NAME")
@click.option("--days", metavar="N", help="Only the last so many. Otherwise the whole record.")
@click.option(
    "--job-gpus", metavar="N", help="The size of the job whose time between interruptions is estimated."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@with_database
def reliability(form: str, **given: Any) -> None:
    """Interruptions, outages and replacements, with causes, repair times and spares."""
    import msgspec

    from apps.reliability import studies

    found = studies.answer(studies.STUDIES["report"], given)
    click.echo(msgspec.json.format(msgspec.json.encode(found)) if form == "json" else _as_text(found))


def _as_text(found: "Report") -> str:
    from apps.core.formats import number
    from apps.reliability.studies import tables
    from gpufleet.analysis.rates import Rate

    def rate(value: Rate | None, unit: str, count: int, exposure: float) -> str:
        if value is None:
            return "unknown"
        return (
            f"{number(value.value)} per {unit} (95%: {tables.interval(value)}), from {count:,} in"
            f" {number(exposure)}"
        )

    if not (found.node_days or found.replacements.device_years):
        return "Nothing is on record for this period."
    stops, swaps, repairs = found.interruptions, found.replacements, found.repair_days
    lines = {
        "Period": f"{found.began_at:%Y-%m-%d} up to {found.ended_at:%Y-%m-%d}, {found.nodes:,} nodes"
        if found.nodes
        else "unknown",
        "Job interruptions": rate(
            stops.rate_per_1000_gpu_days, "1,000 GPU-days", stops.count, stops.gpu_days
        ),
        "Node outages": rate(
            found.rate_per_1000_node_days, "1,000 node-days", found.outages, found.node_days
        ),
        "GPU replacements": rate(
            swaps.rate_per_100_device_years, "100 device-years", swaps.count, swaps.device_years
        ),
        "Time to repair": (
            f"median {tables.days(repairs.median or 0)}, nine in ten within {tables.days(repairs.p90 or 0)}"
            if repairs.count
            else "unknown"
        ),
        "Spares for 99%": f"{found.spares.observed} by the record, {found.spares.modelled} by the model"
        if found.spares.observed is not None
        else "unknown",
        "Repeat offenders": f"{sum(each.beyond_chance for each in found.offenders)} beyond chance",
    }
    between = (
        f"  {tables.hours(e.hours_between.value)} ({tables.interval(e.hours_between, tables.hours)}):"
        f" {e.basis}"
        for e in found.estimates
    )
    causes = (
        f"{each.outages:8,}  {''.join(filter(str.isprintable, each.cause))}" for each in found.causes[:10]
    )
    return "\n".join(
        (
            *(f"{name:19}{said}" for name, said in lines.items()),
            "",
            "Time between a job's interruptions",
            *between,
            "",
            "Outages by cause",
            *causes,
        )
    )
