from datetime import timedelta

import pytest
from django.core.paginator import Paginator
from django.template import Context, Template
from django.utils import timezone


def render(source, **values):
    return Template("{% load ui %}" + source).render(Context(values))


@pytest.mark.parametrize(
    ("span", "text"),
    [
        (0, "0 s"),
        (59.9, "59 s"),
        (3605, "1 h"),
        (timedelta(hours=26, minutes=3), "1 d 2 h"),
        (None, "unknown"),
    ],
)
def test_durations(span, text):
    assert render("{{ span|duration }}", span=span) == text


def test_ages_look_both_ways():
    assert ">2 h ago<" in render("{% age t %}", t=timezone.now() - timedelta(minutes=150))
    assert ">in 2 h<" in render("{% age t %}", t=timezone.now() + timedelta(minutes=150))
    assert ">never<" in render("{% age None %}")


@pytest.mark.parametrize("state", [None, "", "stale", "missing", "a new state"])
def test_what_is_not_known_is_never_green(state):
    assert 'class="badge unknown"' in render("{% badge state %}", state=state)


def test_a_missing_number_is_not_zero():
    assert ">Unknown<" in render('{% stat "Free" None %}')
    assert ">0<" in render('{% stat "Free" 0 %}')


@pytest.mark.parametrize(
    "tag",
    [
        "{% badge x %}",
        "{% badge x x %}",
        "{% command x %}",
        "{% code x x %}",
        "{% stat x x x x x %}",
        "{% callout x x %}{{ x }}{% endcallout %}",
        "{% empty x %}{{ x }}{% endempty %}",
        "{% live x x %}{{ x }}{% endlive %}",
    ],
)
def test_text_stays_text(tag):
    html = render(tag, x='"><b>')
    assert "&quot;&gt;&lt;b&gt;" in html
    assert "<b>" not in html


def test_the_pager_keeps_filters(rf):
    html = render(
        "{% pager page %}", page=Paginator(range(30), 10).page(2), request=rf.get("/?rack=a&page=2")
    )
    assert "?rack=a&amp;page=1" in html
    assert "?rack=a&amp;page=3" in html
