"""Loading Plotly under the content security policy."""

import functools
import re
from pathlib import Path

from django import template
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()

_BUNDLE = "plotly/plotly.min.js"


@register.simple_tag
def plotly_script() -> SafeString:
    """Plotly, deferred. It is large, so put this only on pages with a chart."""
    placeholders = format_html_join("", '<template id="{}"></template>', ([name] for name in _style_ids()))
    return format_html('{}<script defer src="{}"></script>', placeholders, static(_BUNDLE))


@functools.cache
def _style_ids() -> list[str]:
    # The bundle adds an inline stylesheet for maps, which we neither use nor allow,
    # unless an element already has its id. The id changes with Plotly's version.
    bundle = Path(str(finders.find(_BUNDLE))).read_text(encoding="utf-8")
    return re.findall(r'getElementById\("([0-9a-f]{64})"\)', bundle)
