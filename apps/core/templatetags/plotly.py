"""Loading Plotly under the content security policy."""

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from apps.core.plotly import bundle

register = template.Library()


@register.simple_tag
def plotly_script() -> SafeString:
    """Plotly, deferred. It is large, so put this only on pages with a chart."""
    ids = ([name] for name in bundle().style_ids)
    placeholders = format_html_join("", '<template id="{}"></template>', ids)
    address = reverse("plotly", args=[bundle().digest])
    return format_html('{}<script defer src="{}"></script>', placeholders, address)
