from rest_framework import serializers

from apps.comparing import search


class ReadingRangeSerializer(serializers.Serializer):
    low = serializers.FloatField()
    median = serializers.FloatField()
    high = serializers.FloatField()


class ComparedReadingSerializer(serializers.Serializer):
    name = serializers.CharField(source="measure.label")
    unit = serializers.CharField(source="measure.unit", help_text="Empty for a count.")
    value = serializers.FloatField(source="suspect")
    neighbours = ReadingRangeSerializer(allow_null=True)
    peers = ReadingRangeSerializer(allow_null=True)
    stands_out = serializers.CharField(help_text="`high`, `low` or empty.")


class NeighbourSerializer(serializers.Serializer):
    device = serializers.CharField(source="device.uuid")
    missing_since = serializers.DateTimeField(source="device.missing_since", allow_null=True)
    troubles = serializers.ListField(child=serializers.CharField())


class SuspectSerializer(serializers.Serializer):
    device = serializers.CharField(source="device.uuid")
    at = serializers.DateTimeField(help_text="The readings are from the minutes before this.")
    peer_count = serializers.IntegerField(source="peers")
    same_job = serializers.BooleanField(help_text="Whether the peers ran the suspect's own job.")
    readings = ComparedReadingSerializer(many=True, source="rows")
    neighbours = NeighbourSerializer(many=True)


class RecentChangeSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    what = serializers.CharField()
    detail = serializers.CharField(source="reading")
    verdict = serializers.CharField(help_text="`likely`, `unlikely`, or `open` where the fleet cannot tell.")


class ReachSerializer(serializers.Serializer):
    kind = serializers.CharField(source="signal.kind")
    code = serializers.IntegerField(source="signal.code", allow_null=True)
    sentence = serializers.CharField()
    nodes = serializers.IntegerField()
    gpus = serializers.IntegerField()
    jobs = serializers.IntegerField()


class ComparisonSerializer(serializers.Serializer):
    suspect = SuspectSerializer(allow_null=True, help_text="Null if the evidence names no GPU.")
    changes = RecentChangeSerializer(many=True)
    elsewhere = ReachSerializer(many=True, help_text=f"Outside this incident, in {search.DAYS} days.")
