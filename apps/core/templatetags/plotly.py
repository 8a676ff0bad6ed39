"""Loading Plotly under the content security policy."""

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join, json_script
from django.utils.safestring import SafeString
from django.utils.text import slugify

from apps.core.figures import Figure
from apps.core.plotly import bundle

register = template.Library()


@register.simple_tag
def plotly_script() -> SafeString:
    """Plotly, deferred. It is large, so put this only on pages with a chart."""
    ids = ([name] for name in bundle().style_ids)
    placeholders = format_html_join("", '<template id="{}"></template>', ids)
    address = reverse("plotly", args=[bundle().digest])
    return format_html('{}<script defer src="{}"></script>', placeholders, address)


@register.simple_tag
def figure_scripts() -> SafeString:
    return format_html('{}<script type="module" src="{}"></script>', plotly_script(), static("js/figure.js"))


@register.simple_tag
def figure(chart: Figure, label: str, size: str = "") -> SafeString:
    """A chart from `apps.core.figures`. `size` is `short` or `tall`. The page needs `figure_scripts`."""
    frame = '<div class="figure {}" id="figure-{}" data-keep role="img" aria-label="{}"></div>{}'
    return format_html(frame, size, slugify(label), label, json_script(chart))
