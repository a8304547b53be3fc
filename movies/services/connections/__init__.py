"""Live links to other services, such as the media server on which members watch.

Staff add a `Server` (`servers`), and each member links an account on it (`links`). A job
(`syncing`) then brings in the library (`library`) and each member's plays and ratings (`history`).
Seerr and Radarr take requests for films (`requesting`), and Letterboxd has diaries (`diaries`).
Each service has one module behind `interface`, and one line in `kinds`.
"""
