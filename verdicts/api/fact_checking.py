"""From a tip to a published fact-check."""

from typing import Any

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import ProjectView, TextField
from verdicts.api.case_serializers import CaseLink, CaseSerializer, OptionalText
from verdicts.api.reviewing import ReviewerView
from verdicts.api.schema import operation
from verdicts.formats.fact_checks import Draft
from verdicts.models import Case, FactCheck, Status
from verdicts.usecases.fact_checking import duplicates, publishing, sources, write_ups
from verdicts.usecases.fact_checking.claim_review import of_editions
from verdicts.usecases.fact_checking.like_claims import LikeClaim, claims_like, others_like
from verdicts.usecases.people.access import Action

_STANCES = "`supports`, `refutes` or `neutral`, by any usual name."


def _optional(help_text: str) -> TextField:
    return TextField(required=False, allow_blank=True, help_text=help_text)


def _as_seen(whose: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**62,
        help_text=f"{whose}, as you saw it. An old one is a 409.",
    )


class SourceSerializer(serializers.Serializer[None]):
    text = TextField(help_text="The quotation.")
    url = _optional("Required, unless `source` is given.")
    source = _optional("Its name. By default the host of `url`.")  # type: ignore[assignment]
    stance = _optional(f"{_STANCES} Without one, the project's judge suggests it.")


class StanceSerializer(serializers.Serializer[None]):
    key = TextField(trim_whitespace=False, help_text="The passage's.")
    stance = TextField(help_text=_STANCES)
    revision = _as_seen("The case's")


class DuplicateSerializer(serializers.Serializer[None]):
    of = TextField(trim_whitespace=False, help_text="The `id` of the claim whose verdict it takes.")
    verdict = TextField(required=False, help_text="That claim's, as you saw it. An old one is a 409.")
    revision = _as_seen("The case's")
    last_review = _as_seen("The case's")


class LikeClaimSerializer(serializers.Serializer[LikeClaim]):
    id = serializers.CharField(source="case.external_id")
    url = CaseLink("api-case", source="case.pk")
    page = CaseLink("case", source="case.pk")
    text = serializers.CharField(source="case.text")
    status = serializers.ChoiceField(Status.choices, source="case.status")
    verdict = OptionalText(help_text="Null unless the claim is cleared or reviewed.")
    rating = OptionalText()
    likeness = serializers.FloatField(help_text="The share of the two claims' words that both have.")
    may_mean_otherwise = serializers.BooleanField(help_text="They differ in a number or a denial.")


class LikeClaimsSerializer(serializers.Serializer[dict[str, Any]]):
    results = LikeClaimSerializer(many=True)


class WordingOption(serializers.Serializer[None]):
    text = TextField(help_text="The claim to look for.")


class DraftSerializer(serializers.Serializer[Any]):
    body = TextField(allow_blank=True, help_text="Markdown, in which `[@KEY]` cites a passage.")
    claimant = _optional("Who made the claim.")
    claimant_type = serializers.ChoiceField(["person", "organization"], required=False)
    claimed_on = serializers.DateField(required=False, allow_null=True)
    claim_url = _optional("Where the claim appeared.")


class NewDraftSerializer(DraftSerializer):
    version = _as_seen("The write-up's")


class CitationSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    url = serializers.CharField()
    text = serializers.CharField()


class StoredDraftSerializer(DraftSerializer):
    citations = CitationSerializer(many=True)


class EditionSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    by = serializers.CharField()
    is_withdrawal = serializers.BooleanField()
    note = serializers.CharField()
    claim = serializers.CharField()
    verdict = serializers.CharField()
    rating = OptionalText()
    url = OptionalText(help_text="Null for the desk's own public page.")
    write_up = StoredDraftSerializer()


class FactCheckSerializer(serializers.Serializer[dict[str, Any]]):
    state = serializers.ChoiceField(["none", "draft", "published", "withdrawn"])
    version = serializers.IntegerField()
    is_hidden = serializers.BooleanField(
        help_text="In an audit or a second review, all that follows is empty."
    )
    draft = StoredDraftSerializer(allow_null=True, default=None)
    editions = EditionSerializer(
        many=True, default=list, help_text="All that was ever published, oldest first."
    )
    url = serializers.CharField(allow_null=True, default=None, help_text="Where readers find it.")
    is_outdated = serializers.BooleanField(
        default=False, help_text="The case no longer says what is published."
    )
    claim_review = serializers.DictField(allow_null=True, default=None)


class PublishSerializer(serializers.Serializer[None]):
    url = _optional(
        "Your own article. Empty for the desk's public page. By default, as it was last published."
    )
    note = _optional("Required for a correction. Readers see it.")
    version = _as_seen("The write-up's")
    last_review = _as_seen("The case's")


class WithdrawSerializer(serializers.Serializer[None]):
    note = TextField(help_text="Why. Readers of a public page see it.")


class SourcesView(ReviewerView):
    @operation("add_source", {201: CaseSerializer}, body=SourceSerializer, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Add a source to a claim, under the caller's name. It is aggregated again, and then needs a decision."""
        case, fields = self.case(pk), self.checked(SourceSerializer, self.body)
        return self.answer(sources.add_source(case=case, by=self.user, **fields), 201)


class StanceView(ReviewerView):
    @operation("change_stance", {200: CaseSerializer}, body=StanceSerializer, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Count a passage with another stance. The machine's own stays on record, and giving that undoes this."""
        case, fields = self.case(pk), self.checked(StanceSerializer, self.body)
        return self.answer(sources.change_stance(case=case, by=self.user, **fields))


class LikeClaimsView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("find_like_claims", {200: LikeClaimsSerializer}, query=[WordingOption])
    def get(self, request: Request, slug: str) -> Response:
        """The claims that are worded most like a text, with their verdicts."""
        sources.require_claims(self.project)
        context, text = self.context, self.parameters(WordingOption)["text"]
        found = claims_like(project=self.project, text=text, sight=context["sight"])
        return Response(LikeClaimsSerializer({"results": found}, context=context).data)


class OthersLikeView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("find_others_like", {200: LikeClaimsSerializer})
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The other claims that are worded most like this one. There are none while its verdict is hidden."""
        context = self.context
        found = others_like(case=self.case(pk), sight=context["sight"])
        return Response(LikeClaimsSerializer({"results": found}, context=context).data)


class DuplicateView(ReviewerView):
    @operation("mark_duplicate", {201: CaseSerializer}, body=DuplicateSerializer, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Decide the claim as a duplicate of another, whose verdict and rating it takes. It counts as a review."""
        case, fields = self.case(pk), self.checked(DuplicateSerializer, self.body)
        return self.answer(duplicates.mark_duplicate(case=case, by=self.user, **fields), 201)

    @operation("undo_duplicate", {200: CaseSerializer}, refusals=[409])
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Take the mark off. The verdict that it took no longer stands, and the claim goes back to review."""
        return self.answer(duplicates.undo_duplicate(case=self.case(pk), by=self.user))


class FactCheckView(ProjectView):
    def answer(self, case: Case, check: FactCheck) -> Response:
        context = self.context
        is_hidden = write_ups.is_hidden(case, context["sight"])
        told: dict[str, Any] = {"state": check.state, "version": check.version, "is_hidden": is_hidden}
        if check.pk and not is_hidden:
            told |= {"draft": Draft(**check.draft), "editions": publishing.editions_of(check)}
        if check.is_published and not is_hidden:
            url = publishing.address_of(self.project, check, context["origin"])
            told |= {"url": url, "is_outdated": check.is_outdated}
            told["claim_review"] = url and of_editions(self.project, told["editions"], url)
        return Response(FactCheckSerializer(told).data)


class WriteUpView(FactCheckView):
    needs = {"GET": Action.READ, "PUT": Action.REVIEW}

    @operation("get_write_up", {200: FactCheckSerializer})
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The claim's draft, and all that has been published of it."""
        case = self.case(pk)
        return self.answer(case, write_ups.fact_check_of(case))

    @operation("save_write_up", {200: FactCheckSerializer}, body=NewDraftSerializer, refusals=[409])
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Make the draft exactly this. What is published does not change."""
        case, fields = self.case(pk), self.checked(NewDraftSerializer, self.body)
        return self.answer(case, write_ups.save_draft(case=case, by=self.user, **fields))


class PublishView(FactCheckView):
    needs = {"POST": Action.MANAGE}

    @operation("publish", {200: FactCheckSerializer}, body=PublishSerializer, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Publish the draft with the decision that stands, or correct what is published."""
        case, fields = self.case(pk), self.checked(PublishSerializer, self.body)
        return self.answer(case, publishing.publish(case=case, by=self.user, **fields))


class WithdrawView(FactCheckView):
    needs = {"POST": Action.MANAGE}

    @operation("withdraw", {200: FactCheckSerializer}, body=WithdrawSerializer, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Withdraw what is published."""
        case, fields = self.case(pk), self.checked(WithdrawSerializer, self.body)
        return self.answer(case, publishing.withdraw(case=case, by=self.user, **fields))


routes = [path("like-claims/", LikeClaimsView.as_view(), name="api-like-claims")]
routes_of_a_case = [
    path("sources/", SourcesView.as_view(), name="api-add-source"),
    path("stance/", StanceView.as_view(), name="api-change-stance"),
    path("like-claims/", OthersLikeView.as_view(), name="api-others-like"),
    path("duplicate/", DuplicateView.as_view(), name="api-duplicate"),
    path("write-up/", WriteUpView.as_view(), name="api-write-up"),
    path("publish/", PublishView.as_view(), name="api-publish"),
    path("withdraw/", WithdrawView.as_view(), name="api-withdraw"),
]
