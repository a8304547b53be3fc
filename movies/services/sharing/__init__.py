"""Lists that reach beyond one member: collections, movie nights, and feeds for Radarr.

Each module stands alone. `film_files` reads the file that fills a collection.
"""
