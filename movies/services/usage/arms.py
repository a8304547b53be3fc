"""Which arm of a running experiment a user is in."""

import hashlib
from dataclasses import dataclass

from movies.services.base import sql

A, B = "a", "b"


@dataclass(frozen=True, slots=True)
class Arm:
    """How a user's list is to be made. Outside an experiment, it is just what the caller asked."""

    scenario: str = ""  # empty for none
    method: str = ""  # empty to keep the method that the call or the scenario names
    experiment_id: int | None = None
    name: str = ""


@dataclass(frozen=True, slots=True)
class Split:
    """Shares out the users who ask for one scenario."""

    unsplit: Arm  # for a visitor, and where no experiment is running
    arms: tuple[Arm, Arm] | None = None
    b_share: float = 0
    salt: str = ""

    def arm_of(self, user: str | None) -> Arm:
        """Return the user's arm, which is the same on every host for as long as the split lasts."""
        if self.arms is None or user is None:
            return self.unsplit
        # Each experiment has its own salt, so that one's arms say nothing about the next one's.
        digest = hashlib.blake2b(user.encode(), key=self.salt.encode(), digest_size=8).digest()
        return self.arms[int.from_bytes(digest) < self.b_share * 2**64]


def split(scenario: str = "") -> Split:
    """Return the split for calls that name this scenario, or none. Read it once for each call."""
    # Every service list runs this, and the ORM would take several times as long.
    rows = sql.rows(
        "SELECT id, a_method, b_scenario, b_method, b_share, salt"
        " FROM movies_experiment WHERE a_scenario = %s AND stopped_at IS NULL",
        [scenario],
    )
    if not rows:
        return Split(Arm(scenario))
    experiment_id, a_method, b_scenario, b_method, b_share, salt = rows[0]
    arms = Arm(scenario, a_method, experiment_id, A), Arm(b_scenario, b_method, experiment_id, B)
    return Split(Arm(scenario), arms, b_share, salt)
