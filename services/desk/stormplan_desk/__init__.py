"""The desk keeps the record: documents, reviews, incidents and the audit log."""
