from django.urls import URLPattern, URLResolver, include, path

from verdicts.web import accounts, case_list, case_page, projects, sign_offs, single_sign_on, team, webhooks
from verdicts.web.browsing import views as browsing
from verdicts.web.fact_checking import urls as fact_checking
from verdicts.web.importing import views as importing
from verdicts.web.judging import library, running
from verdicts.web.judging import views as judging
from verdicts.web.judgments import edits, viewer
from verdicts.web.learning import comparing, panel, rates
from verdicts.web.learning import views as learning
from verdicts.web.managing import administration, deleting, keys, members, new_case, policy, versions
from verdicts.web.managing import projects as project_settings
from verdicts.web.reviewing import actions as reviewing
from verdicts.web.reviewing import queue

of_a_case = [
    path("", case_page.case_page, name="case"),
    path("retry/", judging.retry, name="retry-case"),
    path("judge-again/", judging.again, name="judge-again"),
    path("delete/", deleting.case, name="delete-case"),
    path("decide/", reviewing.decide, name="decide-case"),
    path("skip/", reviewing.skip, name="skip-case"),
    path("escalate/", reviewing.escalate, name="escalate-case"),
    path("flag/", reviewing.send_to_review, name="flag-case"),
    path("appeal/", reviewing.appeal, name="appeal-case"),
    path("withdraw-appeal/", reviewing.withdraw, name="withdraw-appeal"),
    path("comment/", reviewing.comment, name="comment-on-case"),
    path("lease/", reviewing.lease, name="lease-case"),
    path("alternatives/", case_page.alternatives, name="case-alternatives"),
    path("leave-out/", edits.submit, {"shape": edits.LeaveOutForm}, name="case-leave-out"),
    path("count-again/", edits.submit, {"shape": edits.CountAgainForm}, name="case-count-again"),
    path("merge/", edits.submit, {"shape": edits.MergeForm}, name="case-merge"),
    path("separate/", edits.submit, {"shape": edits.SeparateForm}, name="case-separate"),
    path("media/", edits.upload, name="case-upload"),
    path("media/<int:media_id>/", viewer.media_file, name="case-media"),
    path("moment/", viewer.moment, name="case-moment"),
    path("remote/", viewer.remote, name="case-remote"),
    *fact_checking.of_a_case,
]
of_a_webhook = [
    path("", webhooks.webhook, name="webhook"),
    path("deliveries/<int:number>/", webhooks.delivery, name="delivery"),
    path("deliveries/<int:number>/resend/", webhooks.resend_one, name="resend-delivery"),
    path("resend-failed/", webhooks.resend_failed, name="resend-failed"),
    path("test/", webhooks.test, name="test-webhook"),
    path("pause/", webhooks.pause, name="pause-webhook"),
    path("resume/", webhooks.resume, name="resume-webhook"),
    path("rotate/", webhooks.rotate, name="rotate-secret"),
    path("delete/", webhooks.delete, name="delete-webhook"),
]
in_the_settings: list[URLPattern | URLResolver] = [
    path("judge/", judging.judge, name="judge"),
    path("judge/strategy/", judging.take_strategy, name="take-judges-strategy"),
    path("judge/panel/", running.panel, name="panel"),
    path("judge/try/", running.try_it, name="try-panel"),
    path("judge/run/", running.run, name="run-panel"),
    path("judge/stop/", running.stop, name="stop-panel"),
    path("", project_settings.general, name="settings"),
    path("delete/", deleting.project, name="delete-project"),
    path("members/", members.members, name="members"),
    path("members/<int:pk>/role/", members.set_role, name="set-role"),
    path("members/<int:pk>/remove/", members.remove, name="remove-member"),
    path("invitations/<int:pk>/revoke/", members.revoke_link, name="revoke-invitation"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:pk>/revoke/", keys.revoke, name="revoke-key"),
    path("policy/", policy.editor, name="policy"),
    path("policy/preview/", policy.preview, name="preview-policy"),
    path("versions/", versions.versions, name="policy-versions"),
    path("aggregate-again/", versions.run_again, name="aggregate-project"),
    path("webhooks/", webhooks.webhooks, name="webhooks"),
    path("webhooks/<int:pk>/", include(of_a_webhook)),
]
in_a_project: list[URLPattern | URLResolver] = [
    path("", projects.overview, name="overview"),
    path("cases/", case_list.case_list, name="case-list"),
    path("cases/flag/", browsing.flag_selected, name="flag-cases"),
    path("cases/assign/", browsing.assign, name="assign-cases"),
    path("cases/review/", browsing.review_these, name="review-these"),
    path("cases/retry/", browsing.retry_failed, name="retry-failed"),
    path("filters/save/", browsing.save, name="save-filter"),
    path("filters/delete/", browsing.delete, name="delete-filter"),
    path("export.<slug:format>", case_list.download, name="download-cases"),
    path("import/", importing.choose_file, name="import"),
    path("import/<int:pk>/", importing.upload_page, name="upload"),
    path("import/<int:pk>/good/", importing.import_good, name="import-good"),
    path("import/<int:pk>/back/", importing.back_to_preview, name="import-back"),
    path("import/<int:pk>/policy/", importing.take_policy, name="import-policy"),
    path("import/<int:pk>/discard/", importing.discard, name="import-discard"),
    path("import/<int:pk>/rejects/", importing.rejects, name="import-rejects"),
    path("library/", library.library, name="library"),
    path("library/add/", library.add, name="add-documents"),
    path("library/<slug:digest>/", library.document, name="document"),
    path("library/<slug:digest>/file/", library.download, name="document-file"),
    path("library/<slug:digest>/remove/", library.remove, name="remove-document"),
    path("judges/", panel.judges, name="judges"),
    path("judges/drop/", panel.drop, name="drop-judges"),
    path("quality/", learning.quality, name="quality"),
    path("quality/fit/", learning.fit, name="fit-model"),
    path("quality/adopt/", learning.adopt, name="adopt-model"),
    path("quality/dismiss/", learning.dismiss, name="dismiss-model"),
    path("quality/roll-back/", learning.go_back, name="roll-back-model"),
    path("quality/check/", learning.check, name="check-the-machine"),
    path("quality/gold-is-random/", learning.trust_gold, name="gold-is-random"),
    path("rates/", rates.rates, name="rates"),
    path("compare/", comparing.compare, name="compare"),
    path("sign-offs/", sign_offs.sign_offs, name="sign-offs"),
    path("sign-offs/<int:pk>/", sign_offs.sign_off, name="sign-off"),
    path("sign-offs/<int:pk>/record.<slug:extension>", sign_offs.download, name="download-sign-off"),
    path("sign-offs/<int:pk>/abandon/", sign_offs.stop, name="abandon-sign-off"),
    path("sign-offs/<int:pk>/cases/<int:case>/undecidable/", sign_offs.give_up, name="undecidable"),
    path("cases/new/", new_case.new_case, name="new-case"),
    *fact_checking.in_a_project,
    path("queue/", queue.queue_page, name="queue"),
    path("queue/next/", queue.straight_to_a_case, name="next-case"),
    path("team/", team.team, name="team"),
    path("team/export.<slug:format>", team.download, name="download-team"),
    path("cases/<int:pk>/", include(of_a_case)),
    path("settings/", include(in_the_settings)),
]
of_the_desk = [
    path("", administration.administration, name="administration"),
    path("people/<int:pk>/active/", administration.set_active, name="set-active"),
    path("people/<int:pk>/administrator/", administration.set_administrator, name="set-administrator"),
    path("people/<int:pk>/password-link/", administration.password_link, name="password-link"),
    path(
        "people/<int:pk>/password-link/revoke/", administration.revoke_password, name="revoke-password-link"
    ),
    path("invitations/<int:pk>/revoke/", administration.revoke_link, name="revoke-administrator-invitation"),
    path("keys/<int:pk>/revoke/", administration.revoke, name="revoke-administrator-key"),
]
urlpatterns = [
    path("", projects.home, name="home"),
    path("inbox/clear/", team.clear_inbox, name="clear-inbox"),
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-out/", accounts.SignOutView.as_view(), name="sign-out"),
    path("sso/", single_sign_on.start, name="sso"),
    path("sso/callback/", single_sign_on.callback, name="sso-callback"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("new-password/<str:token>/", accounts.new_password, name="new-password"),
    path("account/", accounts.PasswordView.as_view(), name="password"),
    path("new-project/", project_settings.new_project, name="new-project"),
    path("projects/<slug:slug>/", include(in_a_project)),
    path("administration/", include(of_the_desk)),
    *fact_checking.for_readers,
]
