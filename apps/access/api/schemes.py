"""How the schema describes each kind of token."""

from drf_spectacular.extensions import OpenApiAuthenticationExtension

from apps.access.authentication import BearerAuthentication, ProgressAuthentication, SenderAuthentication


class BearerScheme(OpenApiAuthenticationExtension):
    target_class: type = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class SenderScheme(BearerScheme):
    target_class = SenderAuthentication
    name = "ingestToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An ingest token, or a responder's token."}


class ProgressScheme(BearerScheme):
    target_class = ProgressAuthentication
    name = "progressToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {
            "type": "http",
            "scheme": "bearer",
            "description": "A progress token, or one that may ingest.",
        }
