import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("inventory", "0001_initial"),
        ("workloads", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.CharField(max_length=300)),
                ("name", models.CharField(max_length=200)),
                ("step", models.BigIntegerField()),
                ("at", models.DateTimeField(db_index=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=16)),
                ("verdict", models.JSONField(null=True)),
                ("places", models.JSONField(default=list)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["due_at"],
                        name="comparisons_due",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("scope", "name", "step"), name="one_comparison_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pacing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("comparison", models.JSONField()),
                ("places", models.JSONField()),
                ("best_transfer_seconds", models.FloatField(null=True)),
                ("suspect", models.JSONField(null=True)),
                ("phase", models.CharField(blank=True, max_length=20)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pacing", to="workloads.job"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workloads.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Swap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.JSONField()),
                (
                    "changed",
                    models.CharField(
                        choices=[
                            ("machine", "The rank ran on another machine, with the same data"),
                            ("data", "The rank kept its machine, and swapped its data with another rank"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("machine", "The slowness stayed with the machine"),
                            ("work", "The slowness went with the data"),
                            ("neither", "It has gone, or it is unclear"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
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
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="swaps", to="workloads.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dump",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.IntegerField()),
                ("at", models.DateTimeField()),
                ("whereabouts", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="dumps", to="workloads.job"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("job", "rank"), name="one_dump_per_rank")],
            },
        ),
        migrations.CreateModel(
            name="Rank",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.IntegerField()),
                ("run_key", models.CharField(max_length=253)),
                ("local_rank", models.IntegerField(null=True)),
                ("gpu", models.TextField(blank=True)),
                ("group", models.TextField(blank=True)),
                ("heard_at", models.DateTimeField()),
                ("stepped_at", models.DateTimeField(null=True)),
                ("samples", models.BinaryField(default=b"")),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="workloads.job",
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
                "constraints": [models.UniqueConstraint(fields=("job", "rank"), name="one_row_per_rank")],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.IntegerField()),
                ("run_key", models.CharField(max_length=253)),
                ("local_rank", models.IntegerField(null=True)),
                ("gpu", models.TextField(blank=True)),
                ("given", models.JSONField()),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="training.comparison",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="workloads.job",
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
                "constraints": [
                    models.UniqueConstraint(
                        fields=("comparison", "job", "run_key", "rank"), name="one_result_per_process"
                    )
                ],
            },
        ),
    ]
