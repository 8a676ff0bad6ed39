"""The design system's tags: `{% load ui %}`. A tone is ok, warning, critical, unknown, info or neutral."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django import template
from django.core.paginator import Page
from django.forms import BoundField
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from apps.core import formats, icons, markdown
from apps.core.pagination import KeysetPage

register = template.Library()

_WORDS = {
    "ok": "ok success healthy fresh ready running succeeded resolved pass finished",
    "warning": "warning waiting suspect pending cordoned draining awaiting_replacement medium warn",
    "critical": "critical quarantined failed failing hung not_ready lost high block error",
    "info": "info open repairing validating",
    "neutral": "neutral closed retired low stopped",
}
_TONES = {word: name for name, words in _WORDS.items() for word in words.split()}


@register.filter
def tone(state: object) -> str:
    """The tone of a state's word. Any word it does not know, such as stale or missing, is `unknown`."""
    return _TONES.get(str(state).lower(), "unknown")


@register.simple_tag
def badge(state: object, label: object = "") -> SafeString:
    """A status by word, shape and colour: `{% badge node.health %}`, `{% badge "critical" "2 lost" %}`."""
    text = capfirst(str(state or "unknown").replace("_", " ")) if label == "" else label
    return format_html('<span class="badge {}">{}</span>', tone(state), text)


@register.simple_tag
def icon(name: str) -> SafeString:
    """A decorative icon from apps/core/icons.py; put words beside it."""
    return format_html(
        '<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="{}"/></svg>', icons.PATHS[name]
    )


@register.simple_tag
def time(moment: datetime | None, absent: str = "unknown") -> SafeString:
    """A date and time in the viewer's zone, with UTC in its title."""
    return _time(moment, "local", "") if moment else _absent(absent)


@register.simple_tag
def age(moment: datetime | None, absent: str = "never") -> SafeString:
    """`5 min ago` or `in 2 h`, which keeps ticking, with the exact time in its title."""
    return _time(moment, "age", formats.age(moment)) if moment else _absent(absent)


@register.filter
def duration(span: timedelta | float | None) -> str:
    """A timedelta or a number of seconds, as `2 h 5 min`."""
    return formats.duration(span) if isinstance(span, timedelta | int | float) else "unknown"


@register.filter
def percent(share: float | None, digits: int = 1) -> str:
    """A share from 0 to 1, as `70.9%`. Nothing for what is unknown."""
    if not isinstance(share, int | float):
        return ""
    # Only the whole is 100%.
    return f"{min(share, 1 - 10 ** -(digits + 2)) if share < 0.999_999_999 else share:,.{digits}%}"


@register.filter
def about(seconds: float) -> str:
    """An estimate, with no false precision: `20 min`."""
    return formats.duration(60 * round(seconds / 60) if seconds > 120 else seconds)


@register.filter
def brief(seconds: float | None) -> str:
    """A short time, as `480 ms` or `2.41 s`. Nothing for what is unknown."""
    return formats.brief(seconds) if isinstance(seconds, int | float) else ""


@register.filter(name="markdown")
def from_markdown(text: str) -> SafeString:
    return format_html('<div class="prose markdown">{}</div>', markdown.render(text))


@register.inclusion_tag("ui/_field.html")
def field(bound: BoundField, label: str = "") -> dict[str, Any]:
    """A form's field with its label, help and errors."""
    return {
        "field": bound,
        "widget": bound.as_widget(attrs={"placeholder": False}),
        "label": label or bound.label,
    }


@register.inclusion_tag("ui/_code.html")
def command(text: str) -> dict[str, Any]:
    """A shell command with a copy button. Quote its arguments first."""
    return {"text": text, "kind": "command", "label": "command"}


@register.inclusion_tag("ui/_code.html")
def code(text: str, label: str = "text") -> dict[str, Any]:
    """Raw text, such as a log or a spec, that scrolls and has a copy button."""
    return {"text": text, "kind": "log", "label": label}


@register.inclusion_tag("ui/_stat.html")
def stat(label: str, value: object, note: str = "", href: str = "", state: str = "") -> dict[str, Any]:
    """A tile with one number, linked to its rows. None is shown as unknown, never as zero."""
    return {"label": label, "value": value, "note": note, "href": href, "tone": state and tone(state)}


@register.simple_block_tag
def callout(content: str, state: str, title: str = "") -> SafeString:
    """A toned message: `{% callout "warning" "Title" %}...{% endcallout %}`."""
    name = tone(state)
    context = {"content": content, "tone": name, "title": title, "icon": name.replace("neutral", "info")}
    return render_to_string("ui/_callout.html", context)


@register.simple_block_tag
def empty(content: str, title: str, icon: str = "search") -> SafeString:
    """What would fill this place, and how: `{% empty "No nodes yet" icon="node" %}...{% endempty %}`."""
    return render_to_string("ui/_empty.html", {"content": content, "title": title, "icon": icon})


@register.inclusion_tag("ui/_pager.html", takes_context=True)
def pager(context: template.Context, page: Page | KeysetPage) -> dict[str, Any]:
    """Links between pages, for Django's `?page=` or our `?cursor=`. They keep the URL's filters."""
    return {"request": context["request"], "page": page, "numbered": isinstance(page, Page)}


@register.simple_block_tag(takes_context=True)
def live(
    context: template.Context,
    content: str,
    name: str,
    url: str = "",
    every: int = 5,
    as_of: datetime | None = None,
    stale_after: int = 60,
) -> SafeString:
    """A panel that refreshes itself: `{% live "id" %}...{% endlive %}`. static/js/live.js has the rules."""
    values = {
        "content": content,
        "name": name,
        "url": url or context["request"].get_full_path(),
        "every": every,
        "load_now": bool(url) and not content.strip(),
        "as_of": as_of,
        "stale_after": stale_after,
        "now": timezone.now(),
    }
    return render_to_string("ui/_live.html", values)


@register.simple_tag
def live_age() -> SafeString:
    """Inside a live panel, shows its age here rather than above it."""
    return SafeString('<span class="live-age placed" data-keep></span>')


def _time(moment: datetime, style: str, text: str) -> SafeString:
    utc = moment.astimezone(UTC)
    title = f"{utc:%Y-%m-%d %H:%M:%S} UTC"
    stamp = utc.isoformat(timespec="milliseconds")
    return format_html(
        '<time datetime="{}" data-time="{}" title="{}">{}</time>', stamp, style, title, text or title
    )


def _absent(word: str) -> SafeString:
    return format_html('<span class="muted">{}</span>', word)
