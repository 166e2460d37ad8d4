"""The release number. Every stored result records it as its engine version."""

VERSION = "0.1.0"
