"""The API for services, in their own user and item ids. Start at `urls`."""
