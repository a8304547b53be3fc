"""Replaces Django's `{% csrf_token %}` in every template, the admin's included."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Return the CSRF token's field, and one that says whose page this is (see `stale_pages`)."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="drawn_for" value="{}">',
        context.get("csrf_token", ""),
        context.get("drawn_for", ""),
    )
