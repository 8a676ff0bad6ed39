"""The demo: the unchanged product, a simulated fleet, and a few pages that exist only here."""
