"""One module for each section. Each has ORDER, its place in a run, and run(bench), which yields
tables."""
