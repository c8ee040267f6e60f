"""Each module here is a suite of scripts/bench, or a helper for the suites."""
