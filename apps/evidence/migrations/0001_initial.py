import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("inventory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PodFailure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("container", models.TextField(blank=True)),
                ("exit_code", models.BigIntegerField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("message", models.TextField(blank=True)),
                ("restarted", models.BooleanField(default=False)),
                ("at", models.DateTimeField()),
                ("historical", models.BooleanField(default=False)),
                ("log", models.TextField(blank=True)),
                (
                    "log_state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("stored", "Stored"),
                            ("unavailable", "Unavailable"),
                            ("skipped", "Skipped"),
                        ],
                        default="pending",
                        max_length=12,
                    ),
                ),
                ("log_problem", models.TextField(blank=True)),
                ("log_attempts", models.IntegerField(default=0)),
                ("log_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "pod",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failures",
                        to="inventory.pod",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SeenLines",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("boot_id", models.CharField(max_length=64)),
                ("sort", models.CharField(max_length=160)),
                ("marks", models.JSONField(default=list)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inventory.node"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Signal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("code", models.IntegerField(null=True)),
                ("source", models.CharField(max_length=20)),
                ("text", models.TextField()),
                ("line", models.IntegerField(null=True)),
                ("file", models.TextField(blank=True, default="")),
                ("role", models.CharField(default="failure", max_length=12)),
                ("pci", models.CharField(blank=True, max_length=20)),
                ("boot_id", models.TextField(blank=True)),
                ("details", models.JSONField(default=dict)),
                ("count", models.BigIntegerField(default=1)),
                ("occurred_at", models.DateTimeField()),
                ("last_seen_at", models.DateTimeField()),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("age_known", models.BooleanField(default=True)),
                ("subject", models.CharField(blank=True, max_length=200)),
                ("ongoing", models.BooleanField(default=False)),
                ("settled", models.BooleanField(default=False)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="signals",
                        to="inventory.cluster",
                    ),
                ),
                (
                    "device",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="signals",
                        to="inventory.device",
                    ),
                ),
                (
                    "failure",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="signals",
                        to="evidence.podfailure",
                    ),
                ),
                (
                    "node",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="signals",
                        to="inventory.node",
                    ),
                ),
                (
                    "pod",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="signals",
                        to="inventory.pod",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Boot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("boot_id", models.CharField(max_length=64)),
                ("booted_at", models.DateTimeField()),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inventory.node"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("node", "boot_id"), name="one_start_per_boot")
                ],
            },
        ),
        migrations.CreateModel(
            name="ClusterEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(max_length=64)),
                ("object_kind", models.TextField()),
                ("object_uid", models.CharField(db_index=True, max_length=253)),
                ("namespace", models.TextField(blank=True)),
                ("name", models.CharField(db_index=True, max_length=253)),
                ("warning", models.BooleanField()),
                ("reason", models.TextField()),
                ("message", models.TextField()),
                ("count", models.BigIntegerField()),
                ("first_at", models.DateTimeField()),
                ("last_at", models.DateTimeField(db_index=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inventory.cluster"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("cluster", "uid"), name="one_event_per_uid")],
            },
        ),
        migrations.AddIndex(
            model_name="podfailure",
            index=models.Index(
                condition=models.Q(("log_state", "pending")), fields=["log_due_at"], name="logs_to_fetch"
            ),
        ),
        migrations.AddConstraint(
            model_name="podfailure",
            constraint=models.UniqueConstraint(fields=("pod", "key"), name="one_failure_per_run"),
        ),
        migrations.AddConstraint(
            model_name="seenlines",
            constraint=models.UniqueConstraint(
                fields=("node", "boot_id", "sort"), name="one_ledger_per_sort"
            ),
        ),
        migrations.AddIndex(
            model_name="signal",
            index=models.Index(fields=["cluster", "updated_at"], name="evidence_si_cluster_d996d1_idx"),
        ),
        migrations.AddIndex(
            model_name="signal",
            index=models.Index(fields=["node", "kind", "code"], name="evidence_si_node_id_4497d2_idx"),
        ),
        migrations.AddConstraint(
            model_name="signal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ongoing", True)),
                fields=("cluster", "kind", "subject"),
                name="one_ongoing_condition",
            ),
        ),
    ]
