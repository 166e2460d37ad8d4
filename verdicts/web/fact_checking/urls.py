from django.urls import path

from verdicts.web.fact_checking import duplicates, public, sources, write_up
from verdicts.web.judgments.edits import submit

of_a_case = [
    path("add-source/", submit, {"shape": sources.SourceForm}, name="case-add-source"),
    path("stance/", submit, {"shape": sources.StanceForm}, name="case-stance"),
    path("duplicate/", duplicates.mark, name="mark-duplicate"),
    path("duplicate/undo/", duplicates.undo, name="undo-duplicate"),
    path("write-up/", write_up.write_up, name="write-up"),
]
in_a_project = [path("cases/like/", duplicates.while_typing, name="like-claims")]
for_readers = [path("fact-checks/<slug:slug>/<slug:token>/", public.public_page, name="public-fact-check")]
