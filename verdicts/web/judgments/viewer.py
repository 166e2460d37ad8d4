"""What a video's viewer asks for: uploaded files, the frames at one point, and media on other hosts."""

from pathlib import Path
from typing import cast

from csp.constants import NONE, SELF
from csp.decorators import csp_replace
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from verdicts.formats.byte_ranges import send_file
from verdicts.models import Case, Frame
from verdicts.usecases.people.access import Action
from verdicts.web.access import Visit, in_project
from verdicts.web.presenters.moments import asked_in, moment_asked
from verdicts.web.presenters.remote import remote_at


@require_safe
@in_project(Action.READ)
def media_file(visit: Visit, pk: int, media_id: int) -> HttpResponse:
    media = get_object_or_404(visit.case(pk).media, pk=media_id)
    sent = send_file(visit.request, Path(media.file.path), content_type=media.content_type, name=media.name)
    return cast(HttpResponse, sent)


@require_safe
@in_project(Action.READ)
def moment(visit: Visit, pk: int) -> HttpResponse:
    case = _video(visit, pk)
    stored = None if case.is_pending else case.latest_result
    found = moment_asked(case, stored.data if stored else None, visit.request.GET)
    return visit.render("cases/parts/moment.html", {"case": case, "moment": found})


@require_safe
@xframe_options_sameorigin
@in_project(Action.READ)
def remote(visit: Visit, pk: int) -> HttpResponse:
    """A page to be framed, whose policy lets in that one host. The case's own page never lets in any."""
    case, key = _video(visit, pk), asked_in(visit.request.GET).get("frame")
    address = (
        get_object_or_404(Frame.objects.current(), case=case, key=key).image_url if key else case.media_url
    )
    if (media := remote_at(address)) is None:
        raise Http404("There is no http or https address to load.")
    policy = {
        "frame-ancestors": [SELF],
        "script-src": [NONE],
        "img-src" if key else "media-src": [media.origin],
    }
    response = visit.render("cases/remote.html", {"media": media, "is_image": bool(key)})
    response["Referrer-Policy"] = "no-referrer"
    return cast(HttpResponse, csp_replace(policy)(lambda _: response)(visit.request))


def _video(visit: Visit, pk: int) -> Case:
    if not visit.project.desk_kind.has_media:
        raise Http404("Only a video has frames.")
    return visit.case(pk)
