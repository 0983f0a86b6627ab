"""Measures `formfit ask` on a small real model behind llama-server, beside Instructor."""
