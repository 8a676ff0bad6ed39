import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Cluster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=63, unique=True)),
                ("allow_actions", models.BooleanField(default=False)),
                ("max_unavailable", models.CharField(default="10%", max_length=8)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("watched_since", models.DateTimeField(null=True)),
                ("read_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ClaimedDevice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(db_index=True, max_length=64)),
                ("pool", models.CharField(db_index=True, max_length=253)),
                ("device", models.CharField(max_length=253)),
                ("pod_uids", models.JSONField(default=list)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inventory.cluster"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Node",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=253)),
                ("created_at", models.DateTimeField()),
                ("first_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
                (
                    "removal",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("scaled_down", "Scaled down"),
                            ("deleted", "Deleted from the cluster"),
                            ("replaced", "Replaced by a node of the same name"),
                            ("unwatched", "Its cluster is no longer watched"),
                        ],
                        max_length=20,
                    ),
                ),
                ("labels", models.JSONField(default=dict)),
                ("taints", models.JSONField(default=list)),
                ("address", models.TextField(blank=True)),
                ("rack", models.TextField(blank=True)),
                ("nvlink_domain", models.TextField(blank=True, default="")),
                ("zone", models.TextField(blank=True)),
                ("pool", models.TextField(blank=True)),
                ("model", models.TextField(blank=True)),
                ("driver", models.TextField(blank=True)),
                ("kernel", models.TextField(blank=True)),
                ("firmware", models.TextField(blank=True, default="")),
                ("policy", models.TextField(blank=True, default="")),
                ("boot_id", models.TextField(blank=True)),
                ("ready", models.BooleanField(default=False)),
                ("ready_changed_at", models.DateTimeField(null=True)),
                ("not_ready_reason", models.TextField(blank=True)),
                ("ailments", models.JSONField(default=list)),
                ("cordoned", models.BooleanField(default=False)),
                ("cordoned_by", models.TextField(blank=True)),
                ("scaling_down", models.BooleanField(default=False)),
                ("upgrade_state", models.TextField(blank=True)),
                ("grace_until", models.DateTimeField(null=True)),
                ("grace_reason", models.CharField(blank=True, max_length=20)),
                ("capacity", models.JSONField(default=dict)),
                ("allocatable", models.JSONField(default=dict)),
                ("used", models.JSONField(default=dict)),
                ("repels", models.JSONField(default=list)),
                ("has_gpus", models.BooleanField(default=False)),
                ("has_dra", models.BooleanField(default=False)),
                ("resources", models.JSONField(default=list)),
                ("gpus_capacity", models.IntegerField(default=0)),
                ("gpus_allocatable", models.IntegerField(default=0)),
                ("gpus_assigned", models.IntegerField(default=0)),
                ("gpus_free", models.IntegerField(default=0)),
                ("gpus_whole_free", models.IntegerField(default=0)),
                ("short_since", models.DateTimeField(null=True)),
                (
                    "health",
                    models.CharField(
                        choices=[
                            ("healthy", "Healthy"),
                            ("suspect", "Suspect"),
                            ("quarantined", "Quarantined"),
                            ("draining", "Draining"),
                            ("repairing", "Repairing"),
                            ("validating", "Validating"),
                            ("awaiting_replacement", "Awaiting replacement"),
                            ("retired", "Retired"),
                        ],
                        default="healthy",
                        max_length=24,
                    ),
                ),
                ("revision", models.BigIntegerField(default=0)),
                ("telemetry_at", models.DateTimeField(null=True)),
                ("kernel_log_at", models.DateTimeField(null=True)),
                ("kernel_log_due_at", models.DateTimeField(null=True)),
                ("kernel_log_problem", models.TextField(blank=True, default="")),
                ("kernel_gap_at", models.DateTimeField(null=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="nodes",
                        to="inventory.cluster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HealthPeriod",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("healthy", "Healthy"),
                            ("suspect", "Suspect"),
                            ("quarantined", "Quarantined"),
                            ("draining", "Draining"),
                            ("repairing", "Repairing"),
                            ("validating", "Validating"),
                            ("awaiting_replacement", "Awaiting replacement"),
                            ("retired", "Retired"),
                        ],
                        max_length=24,
                    ),
                ),
                ("reason", models.TextField()),
                ("owner_name", models.CharField(blank=True, max_length=150)),
                ("completion", models.TextField(blank=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("incident_id", models.BigIntegerField(null=True)),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "assignee",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="health_periods",
                        to="inventory.node",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Device",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.CharField(max_length=64, unique=True)),
                ("model", models.TextField(blank=True)),
                ("serial", models.TextField(blank=True)),
                ("first_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("index", models.IntegerField(null=True)),
                ("pci", models.CharField(blank=True, max_length=20)),
                ("mig_profiles", models.JSONField(default=list)),
                ("installed", models.BooleanField(default=True)),
                ("missing_since", models.DateTimeField(null=True)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="devices",
                        to="inventory.node",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NodeFact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=20)),
                ("value", models.TextField()),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="facts", to="inventory.node"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pod",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(max_length=64)),
                ("namespace", models.CharField(max_length=63)),
                ("name", models.CharField(max_length=253)),
                ("labels", models.JSONField(default=dict)),
                ("node_name", models.CharField(blank=True, max_length=253)),
                ("ip", models.TextField(blank=True)),
                ("metrics_port", models.IntegerField(null=True)),
                ("from_daemon_set", models.BooleanField(default=False)),
                ("wants_gpus", models.BooleanField(default=False)),
                ("gpus", models.BigIntegerField(default=0)),
                ("request", models.JSONField(default=dict)),
                ("repels", models.JSONField(default=list)),
                ("spec", models.JSONField(default=dict)),
                ("image", models.TextField(blank=True)),
                ("job_key", models.CharField(blank=True, max_length=250)),
                ("phase", models.CharField(blank=True, max_length=20)),
                ("terminating", models.BooleanField(default=False)),
                ("restarts", models.IntegerField(default=0)),
                ("scheduler_message", models.TextField(blank=True)),
                ("waiting", models.JSONField(null=True)),
                ("created_at", models.DateTimeField()),
                ("started_at", models.DateTimeField(null=True)),
                ("running_since", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("gone_at", models.DateTimeField(null=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pods",
                        to="inventory.cluster",
                    ),
                ),
                (
                    "node",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pods",
                        to="inventory.node",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Holding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mig_instance", models.IntegerField(null=True)),
                (
                    "device",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="holdings",
                        to="inventory.device",
                    ),
                ),
                (
                    "pod",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holdings",
                        to="inventory.pod",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("index", models.IntegerField(null=True)),
                ("pci", models.CharField(blank=True, max_length=20)),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "device",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="inventory.device",
                    ),
                ),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="slots", to="inventory.node"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DeviceSlice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(max_length=64)),
                ("node_name", models.CharField(db_index=True, max_length=253)),
                ("pool", models.CharField(max_length=253)),
                ("spec", models.JSONField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inventory.cluster"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("cluster", "uid"), name="one_slice_per_uid")],
            },
        ),
        migrations.CreateModel(
            name="DisruptionBudget",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(max_length=64)),
                ("namespace", models.CharField(max_length=63)),
                ("name", models.CharField(max_length=253)),
                ("spec", models.JSONField()),
                ("disruptions_allowed", models.IntegerField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="budgets",
                        to="inventory.cluster",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("cluster", "uid"), name="one_budget_per_uid")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(fields=["name"], name="nodes_by_name"),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("short_since__isnull", False)), fields=["cluster"], name="short_nodes"
            ),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("ready", False)), fields=["cluster"], name="unready_nodes"
            ),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("ailments", []), _negated=True), fields=["cluster"], name="ailing_nodes"
            ),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(condition=models.Q(("has_dra", True)), fields=["cluster"], name="dra_nodes"),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("health", "healthy"), _negated=True),
                fields=["cluster"],
                name="unhealthy_nodes",
            ),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=models.UniqueConstraint(fields=("cluster", "uid"), name="one_node_per_uid"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=models.UniqueConstraint(
                condition=models.Q(("removed_at", None)),
                fields=("cluster", "name"),
                name="one_present_node_per_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="healthperiod",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("node",), name="one_current_health"
            ),
        ),
        migrations.AddConstraint(
            model_name="nodefact",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("node", "name"), name="one_current_fact"
            ),
        ),
        migrations.AddIndex(
            model_name="pod",
            index=models.Index(
                fields=["cluster", "node_name", "gone_at"], name="inventory_p_cluster_b6aa20_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="pod",
            index=models.Index(fields=["cluster", "job_key"], name="inventory_p_cluster_6aedea_idx"),
        ),
        migrations.AddIndex(
            model_name="pod",
            index=models.Index(
                condition=models.Q(("gone_at", None), ("waiting__isnull", False)),
                fields=["cluster"],
                name="waiting_pods",
            ),
        ),
        migrations.AddIndex(
            model_name="pod",
            index=models.Index(
                condition=models.Q(("gone_at", None), ("phase", "Pending")),
                fields=["cluster"],
                name="pending_pods",
            ),
        ),
        migrations.AddConstraint(
            model_name="pod",
            constraint=models.UniqueConstraint(fields=("cluster", "uid"), name="one_pod_per_uid"),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("device",), name="one_current_slot"
            ),
        ),
    ]
