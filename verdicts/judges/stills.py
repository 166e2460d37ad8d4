"""Sampling frames evenly from a video file."""

from bisect import bisect_right
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from aggregation.limits import MAX_FILE_BYTES
from verdicts.judges.base import JudgeError

_MAX_PIXELS = 8192 * 4320
_LONGEST_SIDE = 1280
# FFmpeg also reads playlists, which name other files and hosts.
_ONLY_PLAIN_FILES = {"format_whitelist": "mov,matroska,avi,ogg", "protocol_whitelist": "none"}
# Before release 19, PyAV refuses a video whose title is not UTF-8, unless it is given this option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


class Still(NamedTuple):
    time: float
    jpeg: bytes


def sample_stills(path: Path, count: int) -> list[Still]:
    """The frame at the middle of each of `count` equal parts. A video with fewer frames gives fewer."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise JudgeError(f"The video is too large: the limit is {MAX_FILE_BYTES // 2**30} GiB.")
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_ONLY_PLAIN_FILES, **_ANY_TAGS) as container,
        ):
            stream = _pictures(container)
            times = _times(container, stream)
            wanted = dict.fromkeys(times[int((part + 0.5) * len(times) / count)] for part in range(count))
            return [_still(_frame_at(container, stream, time, times[0]), times[0]) for time in wanted]
    except av.FFmpegError as error:
        raise JudgeError(
            f"The video is damaged, or of a type that cannot be read ({error.strerror})."
        ) from None
    except OSError as error:
        raise JudgeError(f"The video cannot be read: {error.strerror}.") from None


def _pictures(container: InputContainer) -> VideoStream:
    stream = container.streams.best("video")
    if not isinstance(stream, VideoStream) or stream.codec_context is None:
        raise JudgeError("The file has no pictures that can be decoded.")
    width, height = stream.codec_context.width, stream.codec_context.height
    if width * height > _MAX_PIXELS:
        raise JudgeError(f"The video is too large: {width} × {height} is more than 8K.")
    stream.codec_context.options = {"max_pixels": str(_MAX_PIXELS)}
    return stream


def _times(container: InputContainer, stream: VideoStream) -> list[int]:
    """Of every frame, from the packets. A header can lack the duration, or give that of a file that was cut short."""
    times = sorted(
        packet.pts for packet in container.demux(stream) if packet.pts is not None and not packet.is_discard
    )
    if not times or stream.time_base is None:
        raise JudgeError("The video has no frames.")
    found = float((times[-1] - times[0]) * stream.time_base)
    declared = float(stream.duration * stream.time_base) if stream.duration else _only_duration(container)
    if len(times) > 1 and declared > found * (1.1 + 2 / len(times)) + 1:
        raise JudgeError(f"The video is cut short: it ends after {found:.1f} of its {declared:.1f} seconds.")
    # Even in time, and not in frames, where the frame rate varies.
    step = (times[-1] - times[0]) / max(len(times) - 1, 1)
    return [times[bisect_right(times, times[0] + (number + 0.5) * step) - 1] for number in range(len(times))]


def _only_duration(container: InputContainer) -> float:
    """With a sound track, the file's duration may be that one's."""
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0


def _frame_at(container: InputContainer, stream: VideoStream, time: int, start: int) -> av.VideoFrame:
    # Some containers seek past the frame, and are then read from their start.
    for origin in (time, start):
        container.seek(origin, stream=stream)
        for frame in container.decode(stream):
            if frame.pts is not None and frame.pts >= time:
                if frame.pts == time or origin == start:
                    return frame
                break
    raise JudgeError("The video is damaged: a frame could not be decoded.")


def _still(frame: av.VideoFrame, start: int) -> Still:
    image = frame.to_image().rotate(frame.rotation, expand=True)  # type: ignore[no-untyped-call]
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=92)
    return Still(round(float(((frame.pts or 0) - start) * (frame.time_base or 0)), 3), jpeg.getvalue())
