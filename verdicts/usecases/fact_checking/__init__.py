"""From a tip to a published fact-check: sources, like claims, duplicates, write-ups and publishing."""
