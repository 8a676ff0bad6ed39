"""From signals to incidents and their causes, as pure functions."""
