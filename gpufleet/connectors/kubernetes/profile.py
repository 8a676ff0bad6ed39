"""One kubeconfig context: which server to call, and as whom."""

from typing import Any

import msgspec
from msgspec import field


class Section(msgspec.Struct, frozen=True, rename="kebab", omit_defaults=True):
    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # The fields are secrets.


class Extension(Section, frozen=True):
    name: str
    extension: Any = None


class Cluster(Section, frozen=True):
    server: str = ""
    certificate_authority: str = ""
    certificate_authority_data: str = ""
    insecure_skip_tls_verify: bool = False
    tls_server_name: str = ""
    proxy_url: str = ""
    extensions: list[Extension] = []


class Variable(Section, frozen=True):
    name: str
    value: str = ""


class Plugin(Section, frozen=True, rename="camel"):
    command: str
    api_version: str
    args: list[str] = []
    env: list[Variable] = []
    provide_cluster_info: bool = False
    interactive_mode: str = ""


class User(Section, frozen=True):
    token: str = ""
    token_file: str = field(default="", name="tokenFile")
    client_certificate: str = ""
    client_certificate_data: str = ""
    client_key: str = ""
    client_key_data: str = ""
    username: str = ""
    password: str = ""
    exec: Plugin | None = None
    auth_provider: dict[str, Any] | None = None
    as_user: str = field(default="", name="as")
    as_groups: list[str] = []


class Profile(Section, frozen=True):
    name: str
    cluster: Cluster
    user: User

    def as_kubeconfig(self) -> dict[str, Any]:
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": self.name,
            "contexts": [{"name": self.name, "context": {"cluster": self.name, "user": self.name}}],
            "clusters": [{"name": self.name, "cluster": msgspec.to_builtins(self.cluster)}],
            "users": [{"name": self.name, "user": msgspec.to_builtins(self.user)}],
        }
