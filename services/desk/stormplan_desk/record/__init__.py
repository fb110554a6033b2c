"""What every part of the record is built on: transactions, the log, the feed and jobs."""
