"""Each module has a question's controls, its result, and `run`. `apps.reliability.studies` shows them."""
