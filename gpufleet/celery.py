"""Celery's wiring: the same tasks and queues with Redis as within one process."""

from celery import Celery
from django.conf import settings

# Threads for each queue. Waiting on a cluster never takes a thread from diagnosis, nor a watch from a scrape.
QUEUES = {"watch": 64, "collect": 16, "diagnose": 4, "act": 8, "page": 16}

# Every thread may acknowledge a message at the same moment.
_REDIS = {"socket_timeout": 10, "socket_connect_timeout": 5, "max_connections": 2 * sum(QUEUES.values())}
_TASKS = "apps.collection.tasks"
_TRIALS = "apps.tuning.tasks"
_ACTIONS = "apps.remediation.tasks"
_PAGING = "apps.paging.tasks"
_REVIEWS = "apps.postmortems.tasks"
_AGENTS = "apps.agents.tasks"
_JOBS = "apps.training.tasks"
_SLOS = "apps.slos.tasks"
_FLEET = "apps.reliability.tasks"
TASK_MODULES = (_TASKS, _TRIALS, _ACTIONS, _PAGING, _REVIEWS, _AGENTS, _JOBS, _SLOS, _FLEET)


def create_app() -> Celery:
    app = Celery("gpufleet", set_as_current=False, include=list(TASK_MODULES), fixups=[])
    app.conf.update(
        broker_url=settings.BROKER_URL or "memory://localhost/",
        broker_transport_options=_REDIS if settings.BROKER_URL else {"polling_interval": 0.05},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_ignore_result=True,
        task_default_queue="diagnose",
        task_routes={
            f"{_TASKS}.sync_source": {"queue": "watch"},
            f"{_TASKS}.fetch_logs": {"queue": "watch"},
            f"{_TASKS}.scrape": {"queue": "collect"},
            f"{_TASKS}.discover_exporters": {"queue": "collect"},
            f"{_TASKS}.expire": {"queue": "collect"},
            f"{_TRIALS}.run_next_trial": {"queue": "collect"},
            f"{_REVIEWS}.*": {"queue": "collect"},
            f"{_AGENTS}.*": {"queue": "collect"},
            f"{_JOBS}.*": {"queue": "collect"},
            f"{_FLEET}.keep_up": {"queue": "collect"},
            f"{_SLOS}.*": {"queue": "watch"},
            f"{_ACTIONS}.advance": {"queue": "act"},
            f"{_ACTIONS}.keep_up": {"queue": "act"},
            f"{_PAGING}.*": {"queue": "page"},
        },
        # Without the event loop, a worker that reaches its prefetch limit stalls for seconds.
        worker_prefetch_multiplier=0,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_enable_remote_control=False,
        beat_schedule={
            "expire": {"task": f"{_TASKS}.expire", "schedule": 60, "options": {"expires": 60}},
            "agents": {"task": f"{_AGENTS}.forget_silent", "schedule": 600, "options": {"expires": 60}},
            "reports": {"task": f"{_JOBS}.expire", "schedule": 600, "options": {"expires": 60}},
            "tallies": {"task": f"{_FLEET}.expire", "schedule": 3600, "options": {"expires": 60}},
            "accounts": {"task": f"{_REVIEWS}.catch_up", "schedule": 60, "options": {"expires": 60}},
        },
    )
    return app
