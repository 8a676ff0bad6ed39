from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def partition_by_time(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Django cannot declare partitions, so its new, empty tables are swapped for partitioned ones.

    Their indexes on `at` follow, because Django creates indexes last.
    """
    if schema_editor.connection.vendor != "postgresql":
        return
    for table in ("telemetry_sample", "telemetry_rollup"):
        schema_editor.execute(f"ALTER TABLE {table} RENAME TO telemetry_plain")
        schema_editor.execute(
            f"CREATE TABLE {table} (LIKE telemetry_plain INCLUDING CONSTRAINTS) PARTITION BY RANGE (at)"
        )
        schema_editor.execute("DROP TABLE telemetry_plain")
        schema_editor.execute(f"ALTER TABLE {table} ADD PRIMARY KEY (node_id, at)")


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="PendingBucket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="KeptRollup",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "node_id", "at", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("node_id", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                ("layout", models.PositiveSmallIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["at"], name="telemetry_keptrollup_at")],
            },
        ),
        migrations.CreateModel(
            name="KeptSample",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "node_id", "at", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("node_id", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                ("layout", models.PositiveSmallIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["at"], name="telemetry_keptsample_at")],
            },
        ),
        migrations.CreateModel(
            name="Rollup",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "node_id", "at", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("node_id", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                ("layout", models.PositiveSmallIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["at"], name="telemetry_rollup_at")],
            },
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "node_id", "at", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("node_id", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                ("layout", models.PositiveSmallIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["at"], name="telemetry_sample_at")],
            },
        ),
        migrations.RunPython(partition_by_time, migrations.RunPython.noop),
    ]
