"""Pages, sign-in and the API."""

import re
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from gpufleet import environment as env
from gpufleet.settings.base import ASSETS_DIR
from gpufleet.settings.product import MAX_BODY_BYTES

# Web
ROOT_URLCONF = "gpufleet.urls"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.words("ALLOWED_HOSTS", [])]
# The address that people use, where a proxy stands in front.
PUBLIC_URL = env.text("PUBLIC_URL").rstrip("/").lower()
if PUBLIC_URL:
    if not (_public := re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?", PUBLIC_URL)):
        raise ImproperlyConfigured("GPUFLEET_PUBLIC_URL must look like https://HOST[:PORT], with no path.")
    ALLOWED_HOSTS.append(_public[1])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
TRUSTED_PROXIES = tuple(env.words("TRUSTED_PROXIES", []))
for _network in TRUSTED_PROXIES:
    try:
        ip_network(_network, strict=False)
    except ValueError:
        raise ImproperlyConfigured(
            f"GPUFLEET_TRUSTED_PROXIES takes addresses and networks like 10.0.0.0/8, not {_network!r}."
        ) from None
_TLS = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _TLS
SECURE_SSL_REDIRECT = env.choice("TLS_REDIRECT", "on", "off") == "on" and _TLS
SECURE_SSL_HOST = PUBLIC_URL.partition("//")[2] or None
# A redirected POST loses its body, and its sender may take the 301 for success.
SECURE_REDIRECT_EXEMPT = ["^api/v1/"]
SECURE_HSTS_SECONDS = env.number("HSTS_SECONDS", 365 * 24 * 3600, least=0) if _TLS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SECRET_KEY_FALLBACKS = env.words("OLD_SECRET_KEYS", [])
API_REQUESTS_PER_MINUTE = env.number("API_REQUESTS_PER_MINUTE", 6_000)
INGEST_REQUESTS_PER_MINUTE = env.number("INGEST_REQUESTS_PER_MINUTE", 20_000)
CACHES = {
    # Sign-in limits are counted here: shared by every web process, and in force while Redis is away.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "core_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
CSRF_FAILURE_VIEW = "apps.core.views.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_BODY_BYTES
MIDDLEWARE = [
    "apps.operations.probes.Probes",
    "apps.core.proxies.Forwarded",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "apps.core.middleware.RequestLimits",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "apps.core.middleware.AppendSlashToReads",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "apps.access.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.core.middleware.ServiceErrorPages",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        # The hash is that of no text: Plotly adds an empty <style>, then fills it from its script.
        "style-src": [SELF, "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
_PLOTLY = find_spec("plotly")
assert _PLOTLY and _PLOTLY.origin
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static", ("plotly", Path(_PLOTLY.origin).parent / "package_data")]
# Files are served from where they were installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

# Sign-in and the API
AUTH_USER_MODEL = "accounts.User"
# The audit log filters by cluster name, from a layer that cannot import the model.
CLUSTER_MODEL = "inventory.Cluster"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
# Cookies ignore ports, so the default name would collide with any other Django site on localhost.
SESSION_COOKIE_NAME = "gpufleet_session"
ACCOUNT_ADAPTER = "apps.access.sign_in.Adapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_ENABLED = False
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {
    "login": "60/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "single_sign_on": "120/m/ip",
}
SOCIALACCOUNT_ADAPTER = "apps.access.oidc.Adapter"
SOCIALACCOUNT_STORE_TOKENS = SOCIALACCOUNT_EMAIL_AUTHENTICATION = False
SOCIALACCOUNT_REQUESTS_TIMEOUT = 10
OIDC_ISSUER = env.text("OIDC_ISSUER").removesuffix("/.well-known/openid-configuration").rstrip("/")
OIDC_CLIENT_ID, OIDC_CLIENT_SECRET = env.text("OIDC_CLIENT_ID"), env.text("OIDC_CLIENT_SECRET")
OIDC_NAME = env.text("OIDC_NAME", "single sign-on")
OIDC_SCOPES = env.text("OIDC_SCOPES", "profile email").replace(",", " ").split()
OIDC_CA_FILE = env.text("OIDC_CA_FILE")
OIDC_GROUPS_CLAIM = env.text("OIDC_GROUPS_CLAIM", "groups")
OIDC_GROUPS = {
    role: env.words(f"OIDC_{role.upper()}_GROUPS", [])
    for role in ("viewer", "responder", "approver", "manager", "admin")
}
OIDC_SESSION_HOURS = env.number("OIDC_SESSION_HOURS", 12)
OIDC_TOKEN_DAYS = env.number("OIDC_TOKEN_DAYS", 14)
PASSWORD_SIGN_IN = env.choice("PASSWORD_SIGN_IN", "on", "off") == "on"
if OIDC_ISSUER:
    # The ID token is believed because it comes straight from the provider, over TLS.
    if not re.fullmatch(
        r"(https://[^\s/@?#]+|http://(localhost|127\.0\.0\.1)(:\d+)?)(/[^\s?#]*)?", OIDC_ISSUER
    ):
        raise ImproperlyConfigured("GPUFLEET_OIDC_ISSUER must look like https://HOST[/PATH].")
    if not OIDC_CLIENT_ID:
        raise ImproperlyConfigured("GPUFLEET_OIDC_ISSUER needs GPUFLEET_OIDC_CLIENT_ID.")
    if not any(OIDC_GROUPS.values()):
        raise ImproperlyConfigured("No group has a role. Set GPUFLEET_OIDC_ADMIN_GROUPS, or another role's.")
    if OIDC_CA_FILE and not Path(OIDC_CA_FILE).is_file():
        raise ImproperlyConfigured(f"GPUFLEET_OIDC_CA_FILE: there is no file {OIDC_CA_FILE}.")
elif not PASSWORD_SIGN_IN:
    raise ImproperlyConfigured(
        "GPUFLEET_PASSWORD_SIGN_IN=off needs GPUFLEET_OIDC_ISSUER, or nobody could sign in."
    )
SPECTACULAR_SETTINGS = {
    "TITLE": "gpufleet API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`. Lists give `results`, and `next` until the last page. "
        "An error gives `detail`: 400 for bad input, 401 without a valid token, 403 without the role, "
        "409 where the current state forbids it, 413 for too large a body, 429 for too many requests."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SCHEMA_COERCE_PATH_PK_SUFFIX": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "apps.core.exception_handler.describe_errors",
    ],
    "ENUM_NAME_OVERRIDES": {
        "RoleEnum": "apps.accounts.models.Role",
        "IncidentStatusEnum": "apps.incidents.models.Status",
        "SwapChangeEnum": "apps.training.models.Swap.Changed",
        "SeveritySettingEnum": "apps.incidents.api.responding.LEVELS",
        "HealthEnum": "apps.inventory.models.Health",
        "OutcomeEnum": "apps.remediation.models.Outcome",
        "ActionKindEnum": "apps.remediation.models.actions.KINDS",
        "SourceStateEnum": "apps.collection.models.SourceState",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["apps.accounts.permissions.IsViewer"],
}
REST_FRAMEWORK: dict[str, object] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "apps.access.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["apps.accounts.permissions.IsViewer"],
    "DEFAULT_THROTTLE_CLASSES": ["apps.core.rates.ApiRate"],
    "DEFAULT_PARSER_CLASSES": ["apps.core.api.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "apps.core.api.AlwaysJSON",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "apps.core.pagination.KeysetPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "apps.core.exception_handler.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    # Escaped output can quote any input, even a lone surrogate, which UTF-8 cannot.
    "UNICODE_JSON": False,
}
