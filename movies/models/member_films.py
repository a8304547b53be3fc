from django.db import models

from movies.models.films import Movie
from movies.models.ratings import Rater


class MemberFilm(models.Model):
    """A film that a member added to the catalogue.

    The member is kept only to limit how many they add, and is shown to nobody, since it would tell
    what they have watched. The row outlives a film that is deleted or merged, and still counts.
    """

    movie = models.ForeignKey(Movie, models.SET_NULL, null=True, related_name="+")
    rater = models.ForeignKey(Rater, models.SET_NULL, null=True, related_name="added_films")
    added_at = models.DateTimeField(auto_now_add=True)
    from_import = models.BooleanField(default=False)

    class Meta:
        verbose_name = "film added by a member"
        verbose_name_plural = "films added by members"

    def __str__(self) -> str:
        return f"film {self.movie_id}"
