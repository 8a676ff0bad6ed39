# Importing the schemes registers them with drf-spectacular.
from apps.access.api import schemes

__all__ = ["TAGS", "schemes"]

TAGS = ["access"]
