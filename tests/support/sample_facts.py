"""People and other facts for a few of the sample's films."""

from movies.formats.facts import Facts
from movies.models import Person
from movies.services.catalogue import facts, films
from tests.support.sample import ALIEN, ALIENS, AMELIE, EMPIRE, HEAT, STAR_WARS, TOY_STORY

STRANGELOVE, ODYSSEY, CLOCKWORK, SHINING, TIGER = 750, 924, 1206, 1258, 3996
RAIDERS, LAST_CRUSADE, BLADE_RUNNER = 1198, 1291, 541
KUBRICKS = {STRANGELOVE, ODYSSEY, CLOCKWORK, SHINING}
KUBRICK, FORD = ("Stanley Kubrick",), ("Harrison Ford",)

FACTS = {
    STRANGELOVE: Facts(KUBRICK, KUBRICK, ("Peter Sellers",), runtime=95, age_rating="PG"),
    ODYSSEY: Facts(KUBRICK, runtime=149, age_rating="U", language="en"),
    CLOCKWORK: Facts(KUBRICK, runtime=136, age_rating="X", language="en"),
    SHINING: Facts(KUBRICK, ("Diane Johnson",), ("Jack Nicholson",), age_rating="Not Rated"),
    TIGER: Facts(("Ang Lee",), runtime=125, age_rating="FSK 0", language="zh"),
    AMELIE: Facts(("Jean-Pierre Jeunet",), runtime=122, age_rating="15", language="fr"),
    TOY_STORY: Facts(cast=("Tom Hanks", "Tim Allen"), runtime=81, age_rating="G"),
    HEAT: Facts(("Michael Mann",), cast=("Al Pacino", "Robert De Niro"), age_rating="R"),
    RAIDERS: Facts(cast=(*FORD, "Karen Allen"), series="Indiana Jones Collection"),
    LAST_CRUSADE: Facts(cast=FORD, series="Indiana Jones Collection", age_rating="PG-13"),
    STAR_WARS: Facts(("George Lucas",), cast=("Mark Hamill", *FORD)),
    EMPIRE: Facts(writers=("George Lucas",), cast=("Mark Hamill", *FORD)),
    BLADE_RUNNER: Facts(("Ridley Scott",), cast=FORD),
    ALIENS: Facts(cast=("Sigourney Weaver",), series="Alien"),
    ALIEN: Facts(
        directors=("Ridley Scott",),
        writers=("Dan O'Bannon",),
        cast=("Sigourney Weaver", "Tom Skerritt"),
        series="Alien",
        language="en",
        runtime=117,
        age_rating="R",
        plot="A freighter's crew answers a call <and> regrets it.",
        plot_url="https://en.wikipedia.org/wiki/Alien_(film)",
    ),
}


def write(facts_of=FACTS):
    facts.write(facts_of, facts.Source.DATASET)
    films.changed()


def person_id(name):
    return Person.objects.get(name=name).pk
