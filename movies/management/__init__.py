"""The commands of `manage.py`. Start at `base`, which every one of them builds on."""
