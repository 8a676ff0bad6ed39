"""The unexpected interruptions of Llama 3's pre-training: arXiv:2407.21783, table 5.

The paper's percentages do not match its counts, so only the counts are used.
"""

GPUS, DAYS = 16_384, 54
INTERRUPTIONS = {
    "Faulty GPU": 148,
    "GPU HBM3 memory": 72,
    "Software bug": 54,
    "Network switch or cable": 35,
    "Unplanned host maintenance": 32,
    "GPU SRAM": 19,
    "GPU system processor": 17,
    "Network adapter": 7,
    "NCCL watchdog timeout": 7,
    "Silent data corruption": 6,
    "GPU thermal interface or sensor": 6,
    "SSD": 3,
    "Power supply": 3,
    "Server chassis": 2,
    "IO expansion board": 2,
    "Dependency": 2,
    "CPU": 2,
    "System memory": 2,
}
