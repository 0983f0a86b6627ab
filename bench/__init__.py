"""formfit's benchmarks. See README.md in this folder."""
