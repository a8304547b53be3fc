"""Posters and plots from TMDB, with the operator's own key. They are for display only."""
