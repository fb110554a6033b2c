"""The whole night from a terminal: `stormplan desk ...`, `backup` and `restore`."""
