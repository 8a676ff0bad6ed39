from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Process",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("host", models.TextField()),
                ("version", models.TextField()),
                ("roles", models.JSONField()),
                ("reaches_broker", models.BooleanField()),
                ("key_mark", models.CharField(max_length=16)),
                ("started_at", models.DateTimeField()),
                ("seen_at", models.DateTimeField()),
                ("own_time", models.DateTimeField()),
                ("stopped", models.BooleanField(default=False)),
            ],
        ),
    ]
