import re

_ADDRESS = re.compile(r"(?:PCI:)?([0-9a-f]{1,8}):([0-9a-f]{1,2}):([0-9a-f]{1,2})(?:\.[0-7])?", re.IGNORECASE)


def pci_address(text: str) -> str:
    """The one spelling, `0000:9a:00`, of an address as any NVIDIA tool prints it; "" if it is none."""
    match = _ADDRESS.fullmatch(text.strip())
    if not match:
        return ""
    domain, bus, device = (int(part, 16) for part in match.groups())
    return f"{domain:04x}:{bus:02x}:{device:02x}"
