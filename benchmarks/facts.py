"""Times the import of a generated film table with five credits and a plot for each film.

python -m benchmarks.facts [FILMS]
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = Path(__file__).parents[1] / "manage.py"
COLUMNS = "id title year genres directors writers cast language runtime plot public_score"


def write_table(path: Path, films: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=6)) for _ in range(20_000)]

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    people = [text(2).title() for _ in range(2 * films)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS.split())
        for number in range(films):
            director, author, *cast = chance.sample(people, 5)
            basics = [number, text(3).title(), chance.randint(1920, 2026), "Drama|Crime"]
            facts = ["en", chance.randint(70, 180), text(40), chance.randint(10, 90) / 10]
            writer.writerow([*basics, director, author, "|".join(cast), *facts])


def main(films: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "films.csv")
        write_table(table, films)
        environment = os.environ | {"RECSITE_DATA_DIR": str(Path(folder, "site"))}
        manage = [sys.executable, str(MANAGE)]
        subprocess.run([*manage, "migrate", "-v0"], env=environment, check=True)
        started = time.monotonic()
        command = [*manage, "import_dataset", str(table), "--no-rebuild"]
        subprocess.run(command, env=environment, check=True)
        seconds = time.monotonic() - started
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{films:,} films and {5 * films:,} credits: {seconds:.1f} s, {megabytes:.0f} MB at most")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
