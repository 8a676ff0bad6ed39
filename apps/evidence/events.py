from apps.activity.events import Kind

SIGNAL_RAISED = Kind("signal.raised")
# Better evidence of the same thing, or a fetched log. Mere repeats write no event.
SIGNAL_REVISED = Kind("signal.revised")
SIGNAL_CLEARED = Kind("signal.cleared")
