"""Backups of a SQLite site. `files` writes and restores them, and `moving` fills PostgreSQL."""
