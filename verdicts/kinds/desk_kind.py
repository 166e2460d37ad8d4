"""What the desk asks of a kind of case, beside what `aggregation` knows of it."""

from dataclasses import dataclass
from typing import Any

from django.forms import Form


@dataclass(frozen=True, kw_only=True)
class DeskKind:
    """The parts in higher layers are given by name. Each is looked up when its layer is imported."""

    about: str
    # The model that stores its judgments.
    table: str
    # The function that prepares its judgments for `cases/KIND.html`.
    presenter: str
    demo: str
    # For a case and for one judgment, and then the same in a project with a judge.
    forms: tuple[type[Form], type[Form]]
    forms_with_a_judge: tuple[type[Form], type[Form]]
    # The case in the first request that a new project offers.
    example: dict[str, Any]
    # Words that a desk might use for a decision. Without one, the kind has no ratings.
    example_rating: str = ""
    # The end of "Each needs…" above the form's judgments.
    judgment_needs: str
    # A judge looks at an uploaded file, and not at the text.
    has_media: bool = False
    has_library: bool = False
    # It can come bare and take analysts' sources, be found again by its wording, and be written up.
    is_fact_checked: bool = False
    own_exports: tuple[str, ...] = ()
