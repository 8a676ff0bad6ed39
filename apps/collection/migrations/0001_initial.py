import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("evidence", "0001_initial"),
        ("inventory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sealed_kubeconfig", models.TextField(blank=True)),
                ("server", models.TextField()),
                ("exporter_selector", models.JSONField(default=dict)),
                ("exporter_namespace", models.TextField(blank=True)),
                ("exporter_port", models.IntegerField(null=True)),
                ("exporter_tls", models.BooleanField(default=False)),
                ("exporter_verify_tls", models.BooleanField(default=True)),
                ("exporter_ca", models.TextField(blank=True)),
                ("exporter_server_name", models.TextField(blank=True)),
                ("sealed_exporter_authorization", models.TextField(blank=True)),
                ("exporter_urls", models.JSONField(default=dict)),
                (
                    "exporter_route",
                    models.CharField(
                        choices=[
                            ("auto", "Pod IP, else the API server's proxy"),
                            ("direct", "Pod IP"),
                            ("proxy", "The API server's proxy"),
                        ],
                        default="auto",
                        max_length=8,
                    ),
                ),
                ("prometheus_url", models.TextField(blank=True, default="")),
                ("prometheus_slos_only", models.BooleanField(default=False)),
                ("sealed_prometheus_authorization", models.TextField(blank=True, default="")),
                ("prometheus_tenant", models.TextField(blank=True, default="")),
                ("prometheus_ca", models.TextField(blank=True, default="")),
                ("prometheus_match", models.TextField(blank=True, default="")),
                ("prometheus_node_label", models.TextField(blank=True, default="")),
                ("prometheus_max_age_seconds", models.IntegerField(null=True)),
                ("targets_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("conditions_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("review_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "cluster",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="connection",
                        to="inventory.cluster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exporter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField(blank=True)),
                ("port", models.IntegerField(null=True)),
                ("via_proxy", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("last_attempt_at", models.DateTimeField(null=True)),
                ("last_error_at", models.DateTimeField(null=True)),
                ("last_error", models.TextField(blank=True)),
                ("failures", models.IntegerField(default=0)),
                ("lacks", models.JSONField(default=list)),
                ("memory", models.JSONField(default=dict)),
                ("memory_boot_id", models.TextField(blank=True)),
                ("at_rest", models.CharField(blank=True, default="", max_length=32)),
                ("rests_until", models.DateTimeField(null=True)),
                ("cards", models.JSONField(default=list)),
                (
                    "node",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exporter",
                        to="inventory.node",
                    ),
                ),
                (
                    "pod",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="inventory.pod",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("failures__gt", 0)), fields=["failures"], name="failing_exporters"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("topic", models.CharField(max_length=32)),
                (
                    "monitor",
                    models.CharField(
                        choices=[
                            ("alertmanager", "Alertmanager"),
                            ("nvsentinel", "NVSentinel"),
                            ("problem_detector", "node-problem-detector"),
                            ("other", "A node monitor"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "form",
                    models.CharField(
                        choices=[
                            ("alert", "Alert"),
                            ("condition", "Node condition"),
                            ("event", "Node event"),
                        ],
                        max_length=12,
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("text", models.TextField(blank=True)),
                ("labels", models.JSONField(default=dict)),
                (
                    "use",
                    models.CharField(
                        choices=[
                            ("evidence", "Evidence"),
                            ("known", "Already known"),
                            ("not_understood", "Not understood"),
                            ("old", "Old news"),
                            ("no_node", "No known node"),
                            ("own", "About gpufleet"),
                        ],
                        max_length=16,
                    ),
                ),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                ("standing", models.BooleanField(default=False)),
                ("heard_at", models.DateTimeField(db_index=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="inventory.cluster",
                    ),
                ),
                (
                    "node",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="inventory.node",
                    ),
                ),
                (
                    "signal",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evidence.signal",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["node", "topic"], name="collection__node_id_69da94_idx"),
                    models.Index(
                        condition=models.Q(("standing", True)),
                        fields=["cluster", "form"],
                        name="standing_notices",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("cluster", "key"), name="one_notice_per_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("resource", models.CharField(max_length=40)),
                ("cursor", models.TextField(blank=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("waiting", "Not read yet"),
                            ("ok", "Working"),
                            ("failing", "Failing"),
                            ("silent", "Not being read"),
                            ("forbidden", "Forbidden"),
                            ("absent", "Not served"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
                ("last_success_at", models.DateTimeField(null=True)),
                ("last_error_at", models.DateTimeField(null=True)),
                ("last_error", models.TextField(blank=True)),
                ("failures", models.IntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="inventory.cluster",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("cluster", "resource"), name="one_source_per_resource")
                ],
            },
        ),
    ]
