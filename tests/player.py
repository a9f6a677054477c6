"""A player who takes random legal actions from the menus, and answers each prompt at random."""

from msgspec.structs import replace

from companion.core.actions import UNIT
from companion.core.agenda import todos
from companion.core.errors import Refusal
from companion.core.run import Asked, Hand, Request
from companion.core.steps import UNLISTED, Among, Answer, Choose

TEXTS = ("0", "1", "2", "3", "5", "20", "4+", "Vex [/]", "Ælfric", "=1+1", "<b>Orm</b>", "2d6")


def answer_at_random(step, rng):
    if (usual := step.usual()) and rng.random() < 0.6:
        return usual
    if not isinstance(step, Among):
        return step.parse(rng.choice(TEXTS))
    keys = [key for key, option in step.options() if not option.barred and option.rank < UNLISTED]
    if not keys:
        raise Refusal("nothing to choose")
    if isinstance(step, Choose):
        return Answer(keys=(rng.choice(keys),))
    return step.chosen(rng.sample(keys, min(len(keys), max(step.least, rng.randint(1, 3)), step.most)))


def finish_at_random(session, request, rng):
    """The result of a request, or None if the random answers are refused."""
    hand = Hand(lambda sides: rng.randint(1, sides), "most")
    try:
        for _ in range(200):
            try:
                return session.attempt(request, hand)
            except Asked as asked:
                step, who, nth = asked.key
                answer = replace(answer_at_random(asked.step, rng), step=step, who=who, nth=nth)
                request = replace(request, answers=[*request.answers, *(met.answer for met in asked.met), answer])
    except Refusal:
        return None
    raise AssertionError(f"{request.verb} never stops asking")


def random_request(session, rng, avoid=()):
    campaign = session.campaign
    gang = rng.choice(list(campaign.gangs))
    if (due := todos(campaign, gang)) and rng.random() < 0.5:
        return Request.for_todo(session.actions, rng.choice(due[:2]))
    unit = rng.choice(campaign.roster(gang) or [None])
    open_to = [a for a in session.actions.values() if (unit or a.scope != "unit") and a.verb not in avoid]
    action = rng.choice([a for a in open_to if a.when(campaign, gang, unit if a.scope == "unit" else None)])
    return Request(action.verb, gang, answers=[Answer(step=UNIT, keys=(unit.id,))] if action.scope == "unit" else [])


def play_at_random(session, rng, avoid=()):
    """Take and save one action. The campaign must have a gang."""
    while not (result := finish_at_random(session, random_request(session, rng, avoid), rng)):
        pass
    return session.commit(result, session.campaign)
