"""Backups of a SQLite site, and restoring one into SQLite or PostgreSQL."""
