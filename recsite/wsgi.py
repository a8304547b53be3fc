"""The WSGI application, with its pages and model loaded before the first request."""

import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from recsite.chunked import with_chunked_bodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")

application = with_chunked_bodies(get_wsgi_application())

from movies.services.operations import warming  # noqa: E402 - needs Django set up
from movies.services.usage import shown  # noqa: E402

get_resolver().reverse_dict  # noqa: B018 - imports every view
warming.start()
shown.start_writer()
gc.freeze()  # or a full collection walks every module in the middle of some request
