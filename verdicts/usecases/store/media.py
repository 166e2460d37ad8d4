"""Storing a case's video and its frames' images."""

from typing import Any

import puremagic
from django.core.files import File
from django.db import transaction

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH
from aggregation.text import clean_text, quote, shorten
from verdicts.models import Case, EventKind, Frame, Media, User
from verdicts.usecases.judging.again import can_be_judged_again, judge_again, make_due
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.events import record
from verdicts.usecases.store.locked_update import changing
from verdicts.usecases.store.new_files import NewFiles

# What browsers show without running anything. SVG is an image that can hold scripts, so it is not here.
VIDEO_TYPES = {"video/mp4": "MP4", "video/webm": "WebM", "video/quicktime": "MOV", "video/x-matroska": "MKV"}
IMAGE_TYPES = {
    "image/jpeg": "JPEG",
    "image/png": "PNG",
    "image/webp": "WebP",
    "image/gif": "GIF",
    "image/avif": "AVIF",
}
TOO_LARGE = f"is too large: the limit is {MAX_FILE_BYTES // 2**30} GiB"

_OPENING_BYTES = 4096


def add_media(*, case: Case, file: "File[Any]", by: User, frame_key: str = "") -> Media:
    """The video, or with `frame_key` that frame's image. It takes the place of any earlier one on the page."""
    if not case.project.desk_kind.has_media:
        raise InvalidInput.at("", "only a video's case can have media", case=case.external_id)
    if frame_key and not Frame.objects.current().filter(case=case, key=frame_key).exists():
        raise InvalidInput.at("frame", f"this case has no frame {quote(frame_key)}", case=case.external_id)
    if file.size > MAX_FILE_BYTES:
        raise InvalidInput.at("file", TOO_LARGE)
    content_type = _checked_type(file, is_image=bool(frame_key))
    name = shorten(clean_text(file.name or ""), MAX_NAME_LENGTH)
    media = Media(case=case, frame_key=frame_key, name=name, content_type=content_type, size=file.size)
    with NewFiles() as files:
        files.write(media.file, file)
        with transaction.atomic():
            lock_project(case.project)
            media.save()
            record([case], EventKind.UPLOADED, by=by, name=name, size=media.size)
            if not frame_key:
                _wake_its_judge(case, by)
        files.keep()
    return media


def video_of(case: Case) -> Media | None:
    return case.media.filter(frame_key="").order_by("pk").last()


def _wake_its_judge(case: Case, by: User) -> None:
    """It may be waiting for the video, or have judged or failed on an earlier one."""
    if Case.objects.filter(pk=case.pk, judge_due_at__isnull=False).exists():
        with changing(case) as case:
            make_due(case)
    elif can_be_judged_again(case):
        judge_again(case=case, by=by)


def _checked_type(file: "File[Any]", *, is_image: bool) -> str:
    file.seek(0)
    found = _type_of(file.read(_OPENING_BYTES))
    accepted = IMAGE_TYPES if is_image else VIDEO_TYPES
    if found in accepted:
        return found
    wanted = f"should be {'an image' if is_image else 'a video'} ({', '.join(accepted.values())})"
    if found in IMAGE_TYPES:
        raise InvalidInput.at("file", f"{wanted}. For an image, name the frame that it shows")
    raise InvalidInput.at("file", f"{wanted}, but its content is {found or 'of no known type'}")


def _type_of(opening: bytes) -> str:
    try:
        return str(puremagic.magic_string(opening)[0].mime_type)
    except (puremagic.PureError, ValueError, IndexError):
        return ""
