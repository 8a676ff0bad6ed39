import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.paging.models.alerts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("incidents", "0001_initial"),
        ("inventory", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Route",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("sealed_url", models.TextField()),
                ("service", models.CharField(max_length=100)),
                ("address", models.TextField()),
                ("resolves", models.BooleanField(default=False)),
                ("sorts", models.JSONField(default=list)),
                (
                    "least_severity",
                    models.CharField(
                        choices=[
                            ("critical", "Critical"),
                            ("high", "High"),
                            ("medium", "Medium"),
                            ("low", "Low"),
                        ],
                        default="low",
                        max_length=8,
                    ),
                ),
                ("level", models.IntegerField(default=1)),
                ("enabled", models.BooleanField(default=True)),
                ("version", models.IntegerField(default=1)),
                ("last_success_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("digest_due_at", models.DateTimeField(null=True)),
                ("digested_at", models.DateTimeField(null=True)),
                ("heartbeat_due_at", models.DateTimeField(null=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="inventory.cluster",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
            options={
                "ordering": ["level", "name"],
            },
        ),
        migrations.CreateModel(
            name="Silence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("maintenance", models.BooleanField(default=False)),
                ("reason", models.TextField()),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField(db_index=True)),
                ("nodes", models.JSONField(default=list)),
                ("pool", models.TextField(blank=True)),
                ("rack", models.TextField(blank=True)),
                ("cause", models.CharField(blank=True, max_length=60)),
                (
                    "cluster",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="inventory.cluster",
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="incidents.incident",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("incident", "Incident"),
                            ("approval", "Approval"),
                            ("node", "Node needs a person"),
                            ("workload", "Job still down"),
                            ("breaker", "Breaker tripped"),
                            ("override", "Emergency override"),
                            ("stop", "Stop switch"),
                        ],
                        default="incident",
                        max_length=12,
                    ),
                ),
                ("subject", models.CharField(max_length=40)),
                ("members", models.JSONField(default=list)),
                ("token", models.CharField(default=apps.paging.models.alerts._token, max_length=16)),
                ("title", models.TextField(blank=True)),
                ("news", models.TextField(blank=True)),
                ("severity", models.CharField(blank=True, max_length=8)),
                ("cause", models.CharField(blank=True, max_length=60)),
                ("teams", models.JSONField(default=list)),
                ("rule", models.CharField(default="settling", max_length=20)),
                ("raised_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("decided_at", models.DateTimeField(db_index=True, null=True)),
                ("paged_at", models.DateTimeField(db_index=True, null=True)),
                ("level", models.IntegerField(default=0)),
                ("round", models.IntegerField(default=0)),
                ("level_at", models.DateTimeField(null=True)),
                ("escalates_at", models.DateTimeField(null=True)),
                ("acknowledged_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("needed_action", models.BooleanField(null=True)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "acknowledged_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="inventory.cluster"
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alerts",
                        to="incidents.incident",
                    ),
                ),
                ("people", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "rated_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "silence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="alerts",
                        to="paging.silence",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sort",
                    models.CharField(
                        choices=[
                            ("page", "Page"),
                            ("ticket", "Ticket"),
                            ("digest", "Digest"),
                            ("update", "Customer update"),
                            ("heartbeat", "Heartbeat"),
                            ("handover", "Handover"),
                            ("resolution", "Resolution"),
                            ("test", "Test page"),
                        ],
                        max_length=12,
                    ),
                ),
                ("route_name", models.CharField(blank=True, max_length=100)),
                ("level", models.IntegerField(default=0)),
                ("round", models.IntegerField(default=0)),
                ("key", models.CharField(blank=True, max_length=60)),
                ("title", models.TextField()),
                ("body", models.TextField(blank=True)),
                ("link", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("sent", "Delivered"),
                            ("failed", "Failed"),
                            ("unrouted", "No route"),
                            ("dropped", "Dropped"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("attempts", models.IntegerField(default=0)),
                ("detail", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "alert",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="paging.alert",
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="incidents.incident",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "update",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="incidents.update",
                    ),
                ),
                (
                    "route",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="messages",
                        to="paging.route",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["state", "sort"], name="paging_mess_state_50ad82_idx")],
            },
        ),
        migrations.AddConstraint(
            model_name="alert",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)),
                fields=("cluster", "topic", "subject"),
                name="one_open_alert",
            ),
        ),
    ]
