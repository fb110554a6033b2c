"""An officer's review of a reading: corrections, review files, flags and editions."""
