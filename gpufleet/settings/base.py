"""Where things are kept, and the apps."""

from pathlib import Path

from gpufleet import environment as env

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the templates inside the package; a checkout has them beside it.
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = env.prepared(env.data_dir())
SECRET_KEY = env.secret_key(DATA_DIR)
DEBUG = False
DATABASES = {"default": env.database(DATA_DIR)}
BROKER_URL = env.broker_url()

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "csp",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "apps.core",
    "apps.accounts",
    "apps.activity",
    "apps.access",
    "apps.inventory",
    "apps.workloads",
    "apps.evidence",
    "apps.telemetry",
    "apps.catalog",
    "apps.thresholds",
    "apps.incidents",
    "apps.comparing",
    "apps.learning",
    "apps.tuning",
    "apps.pastes",
    "apps.collection",
    "apps.agents",
    "apps.feeds",
    "apps.training",
    "apps.slos",
    "apps.remediation",
    "apps.paging",
    "apps.postmortems",
    "apps.reliability",
    "apps.dashboard",
    "apps.operations",
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_TZ = True
TIME_ZONE = "UTC"
USE_I18N = False
