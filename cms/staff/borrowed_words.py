"""Words of Wagtail and Django whose Chinese is missing or unsuitable, so that cms/locale has them.

Nothing imports this: `deploy.translations` reads it.
"""

from django.utils.translation import gettext_lazy as _

# Django's short weekdays are as long as its full ones, and differ from the guest page's.
WEEKDAYS = [_("Mon"), _("Tue"), _("Wed"), _("Thu"), _("Fri"), _("Sat"), _("Sun")]

PUBLISHING = [
    _("Schedule to publish"),
    _("Scheduling…"),
    _("Choose when this page should go live and/or expire"),
    _(
        "This publishing schedule will only take effect after you sele"
        'ct the "Schedule to publish" option'
    ),
    _("Invalid schedule"),
    _("Go-live:"),
    _("Once scheduled:"),
    _("Compare"),
    _("Refresh"),
    _("%(model_name)s '%(object)s' created and published."),
    _("%(model_name)s '%(object)s' updated and published."),
    _("The page could not be saved due to validation errors."),
    _("Correct the validation errors to resume preview (saving will highlight errors)"),
    _("There are validation errors, click save to highlight them."),
    _("A network error occurred"),
    _("Go to the first error"),
    _("Save your changes before leaving"),
]

COLLEAGUES = [
    _("%(user_name)s saved a new version"),
    _("%(user_name)s has unsaved changes"),
    _("You saved a new version in another window"),
    _("You have unsaved changes in another window"),
    _("Proceeding will overwrite the changes made by %(user_name)s."),
    _("Proceeding will overwrite the changes you made in that window."),
    _("Alternatively, you can view the latest version in a new tab."),
    _("Saving will overwrite a newer version."),
    _("View latest version"),
    _("Currently viewing"),
]

PHOTOS = [
    _("You haven't uploaded any images."),
    _("Oldest"),
    _("Usage count: (low to high)"),
    _("Usage count: (high to low)"),
]

ACCOUNT = [
    _("Theme preferences"),
    _("admin theme"),
    _("contrast"),
    _("More contrast"),
    _("density"),
    _("Snug"),
    _("Enable custom keyboard shortcuts specific to Wagtail."),
]
