"""A sentence about a record, such as "the Kettle has 4 in stock", as the terms that a page must account for.

No list of verbs can cover what people say of their data, so the page's own labels and values parse it.
"""

from dataclasses import dataclass, replace

from sic.grounding.language import lexicon
from sic.grounding.language.claims import Comparison, Statement, Term
from sic.grounding.language.patterns import after, number_of, openings
from sic.grounding.language.phrases import Name, ordinal_of
from sic.grounding.language.tokens import Span, Token
from sic.grounding.language.words import keys_of

_BEING = frozenset("is are was were be been being am become becomes remain remains stay stays".split())
_VERBS = _BEING | frozenset("used uses has have had does do did should must will".split())
_SAYING = "<hold> | <shown> | <appear> | <still> | set to | (default|defaults) to | equal to | equals"
_SAYING += " | according to | come | comes | one of | left"
_COUNTING = "[total] (number|count|amount|value|figure) (of|for) | how (many|much) | what | in total | a total of"
# These say something that no label or value could bear out.
_BEYOND = frozenset(
    "or nor no none nobody nothing gone same without"
    " except but before after between beside next above below under over left right than most"
    " least sorted ordered twice once if unless".split()
)
_STILL = frozenset("now still currently also again already".split())
_IDLE = frozenset("we there which who among within both about".split())
_LACKING = "(has|have) no | (nobody|no one) (is|has been)"
_ENDS = {"top": 0, "topmost": 0, "bottom": -1}


def comparison_of(words: tuple[str, ...]) -> Comparison:
    if words[0] in ("at", "no"):
        return "<=" if words[1] in ("most", "more") else ">="
    if (sign := lexicon.OPENINGS.get(words[0])) == ">":
        return ">=" if "equal" in words else ">"
    return ("<=" if "equal" in words else "<") if sign else "is"


@dataclass
class _Reader:
    span: Span
    at: int = 0

    def takes(self, rule: str) -> tuple[str, ...]:
        """The words that the rule covers here, if they are not part of a name."""
        rest = self.span[self.at :]
        length = next(iter(openings(rule, rest)), 0)
        is_word = bool(length) and rest.tokens[0].text.isalpha()
        if not length or (self.at and is_word and not rest.tokens[0].text.islower()):
            return ()
        self.at += length
        return rest.words[:length]


def statement_of(span: Span, is_question: bool = False) -> Statement | None:
    """None if it holds a word that only the grammar can judge."""
    reader, terms = _Reader(after("[read|get] [off]", span) if is_question else span), list[Term]()
    said, how, in_subject, previous = Statement(()), None, True, ""
    is_lacking = False
    while reader.at < len(reader.span):
        token = reader.span.tokens[reader.at]
        following = reader.span.words[reader.at + 1 : reader.at + 2]
        is_plain = token.text.islower() or not reader.at
        if not terms and (word := reader.takes("only | every | each [of] | all [of]")):
            said = replace(said, quantifier="only" if word == ("only",) else "every")
        elif not is_question and reader.span.words[reader.at + 1 :][:1] != ("longer",) and reader.takes(_LACKING):
            is_lacking = True
        elif reader.takes("<not>"):
            said = replace(said, is_denied=not said.is_denied)
        elif _is_before_number(reader) and (words := reader.takes("<compare>")):
            how = comparison_of(words)
        elif reader.takes(_COUNTING) or reader.takes(",|.|:|(|)|?"):
            continue
        elif (is_plain and token.word in _VERBS and reader.takes("{word:word}")) or (terms and reader.takes(_SAYING)):
            in_subject, previous = False, token.word if token.word in _BEING else previous * (token.word in _STILL)
        elif is_plain and token.word in _BEYOND:
            return None
        elif (
            is_plain
            and not token.word[:1].isdigit()
            and (rank := _ENDS.get(token.word, ordinal_of(token.word))) is not None
        ):
            if said.rank is not None or following == ("column",):
                return None
            said, reader.at = replace(said, rank=rank), reader.at + 1
        elif is_plain and token.word in lexicon.SMALL_WORDS | _IDLE:
            previous, reader.at = previous * (token.word in lexicon.ARTICLES), reader.at + 1
        else:
            last, rest = reader.span.tokens[reader.at - 1], reader.span[reader.at + 1 :]
            term = _term(token, how, in_subject, previous in _BEING, rest)
            if reader.at and last.word in lexicon.ARTICLES:
                term = _after_article(term, in_subject, rest)
            if terms and _is_name(token) and _is_name(last) and terms[-1].text.endswith(last.text):
                term = replace(terms[-1], text=f"{terms.pop().text} {term.text}")
            terms += [replace(term, is_lacking=is_lacking)] * bool(keys_of(term.text))
            is_lacking = False
            how, previous, reader.at = None, "", reader.at + 1
    is_enough = len(terms) + (said.rank is not None) + bool(said.quantifier) > (not is_question)
    is_vague = said.is_denied and ("and" in span.words or said.quantifier)
    return replace(said, terms=tuple(terms)) if terms and is_enough and not is_vague else None


def _after_article(term: Term, in_subject: bool, rest: Span) -> Term:
    """It is no verb. Before a noun it may be a name, as in "the legacy job"."""
    is_before_noun = bool(rest) and rest.text[0].islower() and rest.words[0] not in _VERBS | lexicon.SMALL_WORDS
    return replace(term, may_be_idle=term.may_be_idle and in_subject, may_be_name=is_before_noun and in_subject)


def _is_before_number(reader: _Reader) -> bool:
    rest = reader.span[reader.at :]
    ends = (end for end in openings("<compare>", rest) if end < len(rest))
    return any(any(map(str.isdigit, rest.tokens[end].text)) or number_of(rest.words[end]) for end in ends)


def _is_name(token: Token) -> bool:
    return token.text.isalpha() and token.text[0].isupper()


def _term(token: Token, how: Comparison | None, in_subject: bool, is_predicate: bool, rest: Span) -> Term:
    text = token.bare if token.is_literal else token.text.removesuffix("'s").removesuffix("’s")
    if (
        (token.text.islower() or not token.start)
        and token.word in lexicon.NUMBERS
        and token.word not in ("one", "single")
    ):
        text = str(lexicon.NUMBERS[token.word])
    is_marked = bool(Name.of((token,)).marked) or not text.replace("-", "").isalpha()
    value = after("[to|in|at|by|from|with|as|on|for] [both] [the|a|an]", rest)
    is_verb = not is_marked and (not in_subject or text.endswith(("s", "ed")))
    is_word = bool(value) and value.tokens[0].text.isalpha() and value.tokens[0].text.islower()
    is_link = is_verb and bool(value) and (not is_word or (len(value) == 1 and len(rest) > 1))
    is_last = not rest or rest.words[0] in _VERBS or bool(openings(_SAYING, rest))
    is_noun = in_subject and not is_marked and (is_last or token.text != text)
    return Term(text, is_marked, how, is_predicate and not is_link, is_link or is_noun, token.is_literal)
