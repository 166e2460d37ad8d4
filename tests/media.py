"""Twelve seconds of plain colours as WebM, and one plain PNG."""

from pathlib import Path

_EXAMPLES = Path(__file__).parent / "examples"
CLIP = (_EXAMPLES / "clip.webm").read_bytes()
IMAGE = (_EXAMPLES / "frame.png").read_bytes()
