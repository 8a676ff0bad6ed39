import threading

import pytest
import urllib3

from gpufleet.parsers.exporter import parse_metrics
from gpufleet.parsers.kernel import parse_kernel_log
from tests.support.bed import Bed, wait


def scrape(pod):
    address = f"{pod['status']['podIP']}:{pod['spec']['containers'][0]['ports'][0]['containerPort']}"
    return urllib3.request("GET", f"http://{address}/metrics", headers={"Connection": "close"}, retries=False)


def test_a_bed_plays_a_node_from_start_to_finish(control_plane):
    with Bed(control_plane) as bed:
        host = bed.add_node("gpu-1")
        bed.add_exporters()
        bed.add_pod(bed.add_job("research", "train"), "train-0", range(2), "gpu-1")
        exporter = bed.must("GET", "/api/v1/namespaces/gpu-operator/pods/exporter-gpu-1")
        host.lost.add(7)

        gpus = parse_metrics(scrape(exporter).data).gpus
        assert [gpu.uuid for gpu in gpus] == host.uuids[:7]
        assert [gpu.index for gpu in gpus if gpu.holders] == [0, 1]
        [event] = parse_kernel_log(host.xid(1, 43, "pid=977, name=python3, Ch 00000008")).events
        assert (event.code, event.pci) == (43, gpus[1].pci)

        bed.must("DELETE", "/api/v1/namespaces/research/pods/train-0")
        assert wait(lambda: not bed.has_pod("research", "train-0") and not host.holders, 60)

        bed.set_allocatable("gpu-1", 7)
        bed.reboot("gpu-1")
        status = bed.must("GET", "/api/v1/nodes/gpu-1")["status"]
        assert (status["allocatable"]["nvidia.com/gpu"], status["nodeInfo"]["bootID"]) == ("7", host.boot_id)
        bed.must("PATCH", "/api/v1/nodes/gpu-1", {"spec": {"unschedulable": True}})
        assert bed.cordoned() == {"gpu-1"}
        host.exporter_up = False
        assert scrape(exporter).status == 500

    assert "bed" not in {thread.name for thread in threading.enumerate()}
    with pytest.raises(urllib3.exceptions.NewConnectionError):
        scrape(exporter)
