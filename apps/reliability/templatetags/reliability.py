from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import template
from django.urls import reverse

from apps.core import formats
from apps.reliability.studies import tables
from gpufleet.analysis.rates import Rate

register = template.Library()
register.filter("days", lambda length: "" if length is None else tables.days(length))
register.filter(
    "hours", lambda length: f"{length:,.0f} h" if length >= 10 else tables.hours(length) if length else "None"
)


@register.filter
def number(value: float | Rate | None) -> str:
    """Nothing for what is unknown."""
    value = value.value if isinstance(value, Rate) else value
    return formats.number(value) if isinstance(value, int | float) else ""


@register.filter
def interval(rate: Rate | None) -> str:
    return tables.interval(rate) if rate else ""


@register.inclusion_tag("reliability/_table_head.html", takes_context=True)
def table_head(context: template.Context, name: str, title: str = "", shown: int = 0) -> dict[str, Any]:
    """A card's header, with links to all of a table's rows."""
    study, query = context["study"], context["query"]
    table, place = study.table(name), [study.name, name]
    count = len(table.rows(context["result"]))
    return {
        "title": title or table.title,
        "count": count,
        "all_url": reverse("reliability:rows", args=place, query=query) if count > shown else "",
        "csv_url": reverse("reliability:csv", args=place, query=query),
    }


@register.inclusion_tag("reliability/_table.html", takes_context=True)
def table_rows(
    context: template.Context, name: str, shown: int = 0, rows: Sequence[Any] | None = None
) -> dict[str, Any]:
    table, cluster = context["study"].table(name), context["cluster"]
    cells = [
        [column.cell(row) for column in table.columns]
        for row in rows or table.rows(context["result"])[:shown]
    ]
    named = {cell.text for row in cells for cell in row if cell.is_node}
    known = set(cluster.nodes.filter(name__in=named).values_list("name", flat=True)) if named else set()

    def linked(cell: tables.Cell) -> tables.Cell:
        is_known = cell.is_node and cell.text in known
        return (
            replace(cell, href=reverse("inventory:node", args=[cluster.name, cell.text]))
            if is_known
            else cell
        )

    return {
        "table": table,
        "rows": [list(zip(table.columns, map(linked, row), strict=True)) for row in cells],
    }


@register.inclusion_tag("reliability/_table_card.html", takes_context=True)
def table_card(context: template.Context, name: str, shown: int = 10) -> dict[str, Any]:
    return {key: context[key] for key in ("study", "query", "result", "cluster")} | {
        "name": name,
        "shown": shown,
    }


@register.inclusion_tag("reliability/_controls.html", takes_context=True)
def controls(context: template.Context, names: str, anchor: str = "", **choices: Any) -> dict[str, Any]:
    """A form for some of the study's controls. A blank one shows what is assumed in its place."""
    form, assumed = context["controls"], getattr(context["result"], "assumed", None)
    for name in names.split():
        widget = form.fields[name].widget
        widget.attrs["placeholder"] = number(getattr(assumed, name, None)) or False
        if name in choices:
            widget.choices = (
                [(each.id, each.name) for each in choices[name]]
                if name == "job"
                else [("", "All"), *((each, each) for each in choices[name])]
            )
    fields = [form[name] for name in names.split() if choices.get(name, True)]
    return {
        "fields": fields,
        "kept": {name: value for name, value in context["query"].items() if name not in names.split()},
        "anchor": anchor,
        "needs_button": any(field.widget_type == "number" for field in fields),
    }
