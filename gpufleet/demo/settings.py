from gpufleet.settings import *  # noqa: F403
from gpufleet.settings import ASSETS_DIR, TEMPLATES

ROOT_URLCONF = "gpufleet.demo.urls"
SESSION_COOKIE_NAME = "gpufleet_demo_session"
TEMPLATES = [
    {**TEMPLATES[0], "DIRS": [ASSETS_DIR / "templates" / "demo" / "overrides", ASSETS_DIR / "templates"]}
]
