"""A page's elements as browserClick describes them, and the words that people use for them."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sayso.decider import wording

_DESCRIPTION = re.compile(
    r'(?P<role>[\w-]+)(?: "(?P<label>.*?)")?(?: \((?P<state>[^()]*)\))?'
    r'(?:, value "(?P<value>.*?)")?(?:, in "(?P<section>.*)")?',
    re.DOTALL,
)
_LONGEST_DESCRIPTION = 400

# Each line is one thing that interfaces name in several ways.
_SYNONYMS = """
sign in, log in, login, log on, log into, sign into, signin
sign out, log out, logout, log off, log me out, sign me out
sign up, register, create account, create an account, join, enrol, enroll
cart, basket, bag, trolley
checkout, check out, pay, payment, buy, purchase, place order
delete, remove, trash, bin, discard, erase, get rid, throw away, wipe, drop
edit, change, modify, update, alter, amend, rename
add, create, new, make, start, compose, another, put
save, keep, store, apply
submit, send, post, publish
confirm, ok, okay, yes, accept, agree, approve, allow
reject, decline, deny, refuse, disagree, turn down
cancel, abort, never mind, call off, back out
close, dismiss, hide, exit, quit
next, continue, proceed, forward, following, carry on
previous, back, prev, earlier, preceding
search, find, look up, look for, lookup, query, magnifying glass
settings, preferences, options, configuration, configure, gear, cog
help, support, faq, assistance
contact, get in touch, reach, customer service
home, homepage, home page, main page, front page, start page
download, export
upload, attach, import, attachment, paperclip
photo, picture, image, avatar, pic
reply, respond, answer
refresh, reload, sync
retry, rerun, re run, again, redo
undo, revert, restore, roll back, rollback, recover
clear, reset, empty
copy, duplicate, clone, clipboard
share, invite
favourite, favorite, star, bookmark, wishlist, heart, for later
subscribe, subscription, follow, watch, newsletter, mailing list
unsubscribe, unfollow, unwatch, opt out
notifications, alerts, bell, notify
mute, silence
play, resume, listen
pause, stop, halt, shut down
view, show, see, display, open, read, expand
details, more info, more information, learn more, read more
more, ellipsis, three dots, overflow
menu, hamburger, navigation
dark, night
theme, appearance, mode
filter, narrow, refine
sort, order by, arrange
low to high, cheapest, lowest, ascending, least expensive
high to low, most expensive, highest, descending, priciest
newest, latest, most recent, recent
price, pricing, cost, plans, how much, fee
minimum, min, at least
maximum, max, at most
increase, plus, raise, one more, bigger, larger
decrease, minus, reduce, fewer, one less, smaller
quantity, qty, how many, number of, amount
delivery, shipping, postage
returns, refund, money back
coupon, promo, voucher, discount
sale, deals, offers, bargains
reviews, ratings, rated, feedback
careers, jobs, hiring, vacancies
terms, conditions, legal
docs, documentation, manual, guide
changelog, release notes, what new
account, profile
password, passphrase, passcode
forgot, forgotten, lost, can remember
two factor, 2fa, mfa, two step
email, e mail, mail
phone, telephone, mobile, call
postcode, zip, postal code
surname, last name, family name
invoice, receipt, bill, billing
book, reserve, reservation, booking
captions, subtitles, cc
full screen, fullscreen, maximise, maximize
language, locale, translate
enable, turn on, switch on, activate
disable, turn off, switch off, deactivate
report, flag
thumbs up, like, upvote
dislike, thumbs down, downvote
restart, reboot
spam, junk
select, choose, pick, mark
finish, complete, done, resolve
1, 1st
2, two, 2nd
3, three, 3rd
4, four, 4th
5, five, 5th
"""
_MEANINGS = {
    tuple(map(wording.stem, wording.words(phrase))): f"={names[0]}"
    for names in (line.split(", ") for line in _SYNONYMS.strip().splitlines())
    for phrase in names
}
_LONGEST_PHRASE = max(map(len, _MEANINGS))


@dataclass(frozen=True, slots=True)
class Element:
    role: str
    label: str
    state: str = ""
    value: str = ""
    section: str = ""

    @classmethod
    def described(cls, description: str) -> "Element":
        """From `role "label" (state), value "...", in "section"`. Other text is all label."""
        if (
            len(description) <= _LONGEST_DESCRIPTION
            and (parts := _DESCRIPTION.fullmatch(description))
            and '"' in description
        ):
            return cls(**parts.groupdict(default=""))
        return cls("", description[:_LONGEST_DESCRIPTION])


def terms(text: str) -> list[frozenset[str]]:
    """For each word or set phrase, its stem and the meaning that it shares with its synonyms."""
    words = wording.words(text)
    stems = tuple(map(wording.stem, words))
    found, at = [], 0
    while at < len(words):
        lengths = range(min(_LONGEST_PHRASE, len(words) - at), 0, -1)
        length = next((n for n in lengths if stems[at : at + n] in _MEANINGS), 1)
        phrase = stems[at : at + length]
        if phrase in _MEANINGS:
            own = (stems[n] for n in range(at, at + length) if words[n] not in wording.FILLERS)
            found.append(frozenset({_MEANINGS[phrase], *own}))
        elif words[at] not in wording.FILLERS:
            found.append(frozenset(phrase))
        at += length
    return found


def shortlist(target: str, descriptions: Mapping[str, str], most: int) -> dict[str, str]:
    """The `most` elements that are likeliest to be meant, still in the page's order."""
    if len(descriptions) <= most:
        return dict(descriptions)
    texts = [_all_terms(text[:_LONGEST_DESCRIPTION]) for text in descriptions.values()]
    overlaps = wording.overlaps(_all_terms(target), texts)
    # A page is long because its rows repeat. Among equals, what stands out goes first,
    # and then what "the first" or "the last" would mean.
    counts = Counter(term for text in texts for term in text)
    labels = [Element.described(text).label for text in descriptions.values()]
    repeats = [max((counts[term] for term in _all_terms(label)), default=most) for label in labels]
    ranked = sorted(
        range(len(texts)), key=lambda n: (-overlaps[n], repeats[n], min(n, len(texts) - 1 - n))
    )
    kept = set(ranked[:most])
    return {ref: text for n, (ref, text) in enumerate(descriptions.items()) if n in kept}


def _all_terms(text: str) -> frozenset[str]:
    return frozenset().union(*terms(text))
