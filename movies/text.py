"""Small rules for text that every layer shares. Nothing here imports Django."""


def counted(count: int, noun: str) -> str:
    """Return a number with its noun, such as "1 film" or "2,500 films"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """Return the text with single spaces, and without what a database cannot store."""
    return " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())


def printable(text: str, instead: str = " ") -> str:
    """Return the text with each control character replaced, so that it is safe to show."""
    return "".join(character if character.isprintable() else instead for character in text)
