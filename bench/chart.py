"""Draws each job's time beside that of the peer that its lead is over."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Lead:
    job: str
    seconds: float
    peer: str
    peer_seconds: float


def to_svg(leads: list[Lead]) -> str:
    """Each pair of bars has a scale of its own, on which the longer is full."""
    left, width, row = 270, 380, 44
    height = row * len(leads) + 44
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {height}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="22" font-weight="bold">Time, as a share of the peer\'s</text>',
    ]
    for index, lead in enumerate(leads):
        top = 38 + row * index
        shapes.append(
            f'<text x="{left - 10}" y="{top + 21}" text-anchor="end">{escape(lead.job.replace("`", ""))}</text>'
        )
        bars = (("bitsieve", lead.seconds, "#0072b2", top), (lead.peer, lead.peer_seconds, "#b0b0b0", top + 17))
        for name, seconds, colour, y in bars:
            length = width * seconds / max(lead.seconds, lead.peer_seconds)
            shapes.append(f'<rect x="{left}" y="{y}" width="{length:.1f}" height="15" fill="{colour}"/>')
            shapes.append(f'<text x="{left + length + 6:.1f}" y="{y + 12}">{escape(name)} {seconds:.3g} s</text>')
    return "\n".join([*shapes, "</svg>\n"])
