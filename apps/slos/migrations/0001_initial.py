import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("inventory", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Slo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "indicator",
                    models.CharField(
                        choices=[
                            ("request_success", "Request success"),
                            ("first_output", "First-output latency"),
                            ("streaming", "Streaming continuity"),
                            ("first_work", "Time to first useful work"),
                            ("recoverable_progress", "Recoverable progress"),
                            ("restoration", "Successful restoration"),
                        ],
                        max_length=24,
                    ),
                ),
                ("service", models.CharField(max_length=100)),
                ("threshold_seconds", models.FloatField(null=True)),
                ("target", models.FloatField()),
                ("period_days", models.IntegerField(default=30)),
                ("fewest_events", models.IntegerField()),
                ("namespaces", models.JSONField(default=list)),
                ("match", models.TextField(blank=True)),
                ("least_gpus", models.IntegerField(default=1)),
                ("exclusions", models.TextField(blank=True)),
                ("good_query", models.TextField(blank=True)),
                ("total_query", models.TextField(blank=True)),
                ("policy", models.TextField()),
                ("agreed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.IntegerField(default=0)),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("counted_from", models.DateTimeField(null=True)),
                ("counted_until", models.DateTimeField(null=True)),
                ("found", models.JSONField(default=dict)),
                ("compared", models.JSONField(default=list)),
                (
                    "agreed_by",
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
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slos",
                        to="inventory.cluster",
                    ),
                ),
            ],
            options={
                "ordering": ["service", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Bucket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("good", models.FloatField()),
                ("total", models.FloatField()),
                (
                    "slo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="buckets", to="slos.slo"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("budget_ms", models.FloatField()),
                ("result", models.JSONField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "slo",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="studies",
                        to="slos.slo",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="slo",
            constraint=models.UniqueConstraint(
                fields=("cluster", "service", "indicator"), name="one_slo_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="bucket",
            constraint=models.UniqueConstraint(fields=("slo", "at"), name="one_bucket_each"),
        ),
    ]
