"""The alignment model of Andreas and Klein (EMNLP 2015), for any world."""
