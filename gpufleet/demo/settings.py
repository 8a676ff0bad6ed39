from copy import deepcopy
from typing import Any

from gpufleet.settings import *  # noqa: F403
from gpufleet.settings import ASSETS_DIR, TEMPLATES

ROOT_URLCONF = "gpufleet.demo.urls"
SESSION_COOKIE_NAME = "gpufleet_demo_session"
_ENGINE: Any = deepcopy(TEMPLATES[0])
_ENGINE["DIRS"] = [ASSETS_DIR / "templates" / "demo" / "overrides", *_ENGINE["DIRS"]]
_ENGINE["OPTIONS"]["context_processors"].append("gpufleet.demo.tour.context")
TEMPLATES = [_ENGINE]
