"""What the log says of each gang over time."""

from companion.core.events import Added
from companion.core.ruleset import Ruleset
from companion.core.state import Battle, Id
from companion.core.timeline import Timeline


def ratings(game: Ruleset, timeline: Timeline) -> dict[Id, list[tuple[str, int]]]:
    """Each gang's rating as founded, after each battle with all that followed from it, and now.

    A battle records the ratings that it began with, so no past state has to be folded.
    """
    campaign = timeline.campaign
    points: dict[Id, list[tuple[str, int]]] = {id: [] for id in campaign.gangs}
    labels = dict.fromkeys(campaign.gangs, "Founded")
    fought = dict.fromkeys(campaign.gangs, 0)
    begun = [
        event.new
        for entry in timeline.entries.gists(0, len(timeline.entries))
        for event in entry.events
        if type(event) is Added and isinstance(event.new, Battle) and timeline.stands(entry)
    ]
    for battle in begun:
        for id in battle.gangs:
            points[id].append((labels[id], battle.number(f"rating:{id}")))
            fought[id] += 1
            labels[id] = f"Battle {fought[id]}"
    for id, gang in campaign.gangs.items():
        now = game.rating(campaign, gang)
        points[id] += [("Now", now)] if campaign.open_battle(id) else [(labels[id], now), ("Now", now)]
    return points
