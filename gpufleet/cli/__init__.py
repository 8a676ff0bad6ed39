"""The `gpufleet` command. Django is loaded only by the commands that need it."""

import click

from gpufleet.cli import actions, agent, clusters, demo, diagnose, history, operations, people, routes, serve


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gpufleet")
def main() -> None:
    """Watch GPU fleets on Kubernetes and explain their failures."""


for _command in (
    demo.demo,
    diagnose.diagnose,
    serve.serve,
    serve.web_,
    serve.migrate,
    serve.worker,
    serve.beat,
    agent.agent,
    clusters.cluster,
    actions.actions,
    history.history,
    history.report,
    routes.route,
    people.user,
    people.token,
    people.team,
    *operations.COMMANDS,
):
    main.add_command(_command)
