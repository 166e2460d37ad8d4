#!/usr/bin/env python
"""The `verdicts` command, for a checkout."""

from verdicts.cli import main

if __name__ == "__main__":
    main()
