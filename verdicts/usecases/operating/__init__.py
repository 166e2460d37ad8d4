"""What an operator does and watches: health, rate limits, backups and deletion."""
