"""The cloner: operators' traces become readable strategies, controllers and advice."""
