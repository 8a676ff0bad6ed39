import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("inventory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Agent",
            fields=[
                (
                    "node",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="agent",
                        serialize=False,
                        to="inventory.node",
                    ),
                ),
                ("version", models.TextField()),
                ("seen_at", models.DateTimeField()),
                ("clock_ahead_seconds", models.FloatField()),
                ("spool_bytes", models.BigIntegerField()),
                ("readings", models.JSONField(default=dict)),
                ("ports", models.JSONField(default=dict)),
                ("boot_id", models.TextField(blank=True)),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("memory", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Cursor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("boot_id", models.CharField(max_length=64)),
                ("last", models.BigIntegerField()),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inventory.node"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("node", "boot_id"), name="one_cursor_per_boot")
                ],
            },
        ),
    ]
