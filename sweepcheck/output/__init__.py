"""How any result is written: pages, data, pictures and files. Nothing here knows a particular question."""
