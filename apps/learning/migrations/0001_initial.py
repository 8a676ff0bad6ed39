import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("incidents", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Repair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "fix",
                    models.CharField(
                        choices=[
                            ("restart_job", "Restarted the job"),
                            ("change_job", "Changed the job's code, image or spec"),
                            ("restart_service", "Restarted a service on the node"),
                            ("reset_gpu", "Reset the GPU"),
                            ("reboot", "Rebooted the node"),
                            ("power_cycle", "Power-cycled the node"),
                            ("change_software", "Changed the driver, firmware or node set-up"),
                            ("reseat", "Reseated a card or cable"),
                            ("replace_gpu", "Replaced the GPU"),
                            ("replace_part", "Replaced another part, or the node"),
                            ("repair_shared", "Repaired power, cooling, network or storage"),
                            ("change_cluster", "Changed quota, capacity or cluster set-up"),
                            ("nothing", "Did nothing"),
                            ("other", "Did something else"),
                        ],
                        max_length=20,
                    ),
                ),
                ("worked", models.BooleanField()),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repairs",
                        to="incidents.incident",
                    ),
                ),
            ],
        ),
    ]
