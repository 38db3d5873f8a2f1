"""Turns the TOML tables of events/ into constant C. events/README.md describes the tables."""
