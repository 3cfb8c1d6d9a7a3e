"""The words that the grammar knows. The nouns for things are in kinds.py, and those for icons in icons.txt."""

from enum import StrEnum


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Relation(StrEnum):
    IN = "in"
    OF = "of"
    HOLDING = "holding"
    BESIDE = "beside"
    LEFT = "left of"
    RIGHT = "right of"
    ABOVE = "above"
    BELOW = "below"


RELATIONS = {
    Relation.IN: "in | inside [of] | within | on | at | from | among",
    Relation.OF: "of | for | belonging to | (that|which) belongs to | on | from | about | to | by | against | as",
    Relation.HOLDING: "with | containing | showing | holding | having | mentioning | whose | where"
    " | (that|which) (has|contains|shows|holds|mentions) | (starting|beginning) with"
    " | (that|which) (starts|begins) with | (that|which|who) {verb:verb} (for|in|at|to|with)",
    Relation.BESIDE: "[right] next to | beside | near | alongside | adjacent to | close to | by",
    Relation.LEFT: "[to the|on the] left of | before | in front of",
    Relation.RIGHT: "[to the|on the] right of | after | following | behind",
    Relation.ABOVE: "above | over | on top of | before",
    Relation.BELOW: "below | under | underneath | beneath | after",
}
# Words that may lead into a relation, and add nothing to it.
BEFORE_RELATIONS = (
    "[,] [(that|which) (is|are|was|were)] [shown|found|given|visible|written|sent|sitting|{how:participle}]"
    " [right|just|directly|immediately]"
)
NAMING = (
    "[now] (named | called | labeled | labelled) | titled | entitled | captioned | marked"
    " | saying | reading | stating | : | (that|which) (says|reads)"
    " | with [the] (text|label|name|title|caption|placeholder|tooltip|words)"
)
CLASSES = {
    "click": "(click|tap|press|hit|push|left-click|left click|activate) [on|in|into|inside|onto]",
    "visit": "open [up] | (go|navigate|head|move|jump|return|switch|change|get) [back|over|on] to | visit | follow"
    " | view | show | display | bring up | pull up | launch | browse [to] | see | [(have|take) a] look at"
    " | take me to | use",
    "type": "(type|enter|input|write|paste|key|retype|re-type|reenter|re-enter|fill) [in|out]",
    "put": "(put|insert|add|use|give|provide|supply|specify|set) [in]",
    "into": "into | in | inside | in to | within",
    "choose": "select | choose | pick",
    "on": "check | tick | (turn|switch|toggle) on | enable | check off | tick off",
    "off": "uncheck | untick | un-check | un-tick | deselect | unselect | (turn|switch|toggle) off | disable",
    "change": "set | change | update | switch | edit | adjust | correct | increase | decrease | raise | lower | reduce",
    "dialog": "[the|this] [browser|browser's|native|javascript] (dialog|alert|confirm|confirmation|prompt)"
    " [dialog|box|popup|prompt]",
    "tab": "[browser] (tab|window|popup)",
    "way": "down | up | left | right | top | bottom | end",
    "direction": "ascending | descending | asc | desc | increasing | decreasing | alphabetical | alphabetically"
    " | (a|z) to (a|z) | a-z | z-a | (low|lowest|high|highest|oldest|newest|smallest|largest) (first|to {last:word})",
    "courtesy": "please | now | first | then | next | finally | and | but | also | just | kindly | given | when"
    " | let's | i | we | you | (can|could|would) you | go ahead and | try to | (i|we) (want|need|would like) to"
    " | i'd like to",
    "verify": "(expect|verify|assert|ensure|make sure|check|confirm|validate|observe|notice|note|see)"
    " [that|if|whether]",
    "wait": "wait (until|till|for)",
    "not": "not | no longer | never",
    "still": "now | still | currently | also | again | already | correctly | all | both",
    "shown": "visible | shown | displayed | present | listed | showing | there | available | rendered | offered"
    " | on screen | in view | seen | found | included | mentioned",
    "gone": "hidden | gone | invisible | absent | missing | removed | dismissed",
    "appear": "appear | appears | appeared | exist | exists | (show|shows|showed) [up] | (pop|pops|popped) up"
    " | (come|comes) up | opens | remains | remain",
    "vanish": "disappear | disappears | disappeared | vanish | vanishes | vanished | (go|goes|went) away | closes",
    "hold": "contain | contains | hold | holds | show | shows | has | have | include | includes | display | displays"
    " | say | says | read | reads | list | lists | mention | mentions | state | states | report | reports | offer"
    " | offers | indicate | indicates | ask | asks | warn | warns | confirms | showing | displaying | carries | gives",
    # These say only that something is to be done, and leave it to the control's name to say what.
    "light": "start | begin | make | answer | respond [with] | reply [with] | do | get | try | drop down"
    " | pull down | go with | opt for | ask for | trigger | perform | call up | pop open | flip to",
    "tell": "says | tells | states | confirms | complains | warns | reports | explains | asks | informs | indicates"
    " | announces | notes | shows | (is|are) about | (does|should|must|to) [<not>] (say|tell|confirm|warn|ask|explain)",
    "compare": "(greater|more|higher|larger|bigger|less|fewer|lower|smaller) than [or equal to] | at (least|most)"
    " | over | above | under | below | no (more|fewer|less) than | exactly | only | just | a total of",
}  # fmt: skip
OPENINGS = {"greater": ">", "more": ">", "higher": ">", "larger": ">", "bigger": ">", "over": ">", "above": ">"}
OPENINGS |= dict.fromkeys(("less", "fewer", "lower", "smaller", "under", "below"), "<")
DESCENDING = _set("descending desc decreasing z z-a high highest newest largest")

STEP_VERBS = _set(
    "click tap press hit hover focus type enter fill write paste set change clear check uncheck tick untick select"
    " deselect choose pick turn scroll drag upload attach accept dismiss switch follow wait read open go visit"
    " navigate reload refresh close expect verify double-click right-click double right toggle expand collapse"
    " replace put enable disable assert ensure if"
)
# What a control may be called after, so that what follows is its object and not a description of it.
COMMANDS = _set(
    "add apply approve archive assign attach book browse buy cancel change checkout clear clone close comment compare"
    " confirm connect continue copy create cut decline delete deploy disable discard dismiss download duplicate edit"
    " enable execute exit export filter find finish forward generate hide import insert install invite join leave load"
    " lock log login logout make manage mark merge modify move new order pause pay pin play post preview print proceed"
    " publish quit reject reload refresh register remove rename reopen reply report reset resolve restart restore"
    " resume retry revert run save scan search send share show sign skip sort star start stop submit subscribe sync"
    " undo redo unlock unpin update upload view watch zoom"
)
DEEDS = (COMMANDS | STEP_VERBS | _set(
    "get see bring reveal display list look return narrow keep begin launch jump access inspect review include"
    " exclude commit store put take leave say let find give use drop wipe empty limit restrict reverse flip highlight"
    " activate trigger fold unfold head pull drill complete perform do try throw back abandon abort kick stay record"
    " tidy format rate answer name describe toggle enlarge shrink minimise maximise minimize maximize wrap flag"
    " raise lower increase decrease reduce adjust correct insert supply provide specify"
)) - {"if", "new", "right", "double"}  # fmt: skip
BARE_PURPOSES = _set("continue proceed confirm save submit search finish apply cancel close dismiss sort filter exit")
# Verbs whose object does not exist yet, or is not on this page.
BEGINNINGS = _set("open go navigate create add start begin switch return show view bring log sign write compose make")

ARTICLES = _set("the a an my your our this that these those its their his her some any another")
SMALL_WORDS = ARTICLES | _set("of to for and or in on at by with me i is s it as from being")
PLACING = _set("of for in on at from under above below beside near with next")
PRONOUNS = _set("it them this that there")
NEGATORS = _set("not no non never without don dont cannot un undo")
# With one of these before it, a name means quite another thing: "Cancel order" is not "Order".
UNDOINGS = _set(
    "cancel delete remove clear close discard reject decline stop disable reset hide revoke leave skip block deny"
)
# Nouns that say nothing about which thing is meant.
THINGS = _set(
    "change edit form item entry record row page selection result thing detail data value content one setting action"
    " dialog list table view text work operation everything current selected new whole"
)
# Adjectives that nothing on a page could contradict.
DESCRIPTIONS = _set(
    "small little tiny big large round square main primary current currently visible open opened displayed shown"
    " same only single empty blank existing newly created added remaining actual whole entire floating inline global"
    " confirmation own full exact overall plain chosen new usual normal regular"
)
ORDINALS = {
    word: rank
    for rank, word in enumerate("first second third fourth fifth sixth seventh eighth ninth tenth eleventh".split())
} | {"last": -1, "final": -1, "second-last": -2, "second-to-last": -2, "penultimate": -2}
NUMBERS = {
    word: number
    for number, word in enumerate("zero one two three four five six seven eight nine ten eleven twelve".split())
} | {"no": 0, "single": 1, "once": 1, "twice": 2, "fifteen": 15, "twenty": 20}
PLACES = {
    **dict.fromkeys(("top", "upper", "topmost", "uppermost"), "top"),
    **dict.fromkeys(("bottom", "lower", "lowest", "bottommost"), "bottom"),
    **dict.fromkeys(("left", "leftmost", "start", "beginning"), "left"),
    **dict.fromkeys(("right", "rightmost", "end"), "right"),
    **dict.fromkeys(("middle", "centre", "center"), "middle"),
}
PLACE_FILLERS = _set("corner side hand edge far very most part half")
COLOURS = _set("red orange yellow green blue purple pink grey gray black white teal")
TONES = {
    "error": _set("error danger invalid fail failure failed negative validation errorlist errornote red"),
    "warning": _set("warning warn caution yellow orange"),
    "success": _set("success ok positive successful successfully confirmation green"),
}
STATES = {
    "checked": "checked | ticked | on | (turned|switched|toggled) on | pressed",
    "not checked": "unchecked | unticked | off | (turned|switched|toggled) off",
    "enabled": "enabled | clickable | usable",
    "not enabled": "disabled | (greyed|grayed) [out] | greyed-out | grayed-out",
    "selected": "selected | active | highlighted | chosen | current | the (active|selected|current) {noun:word}",
    "not selected": "unselected | deselected | inactive",
    "expanded": "expanded | open | opened | unfolded",
    "not expanded": "collapsed | closed | folded",
    "focused": "focused | focussed | in focus",
    "required": "required | mandatory",
    "not required": "optional",
    "invalid": "invalid | in error",
    "not invalid": "valid",
    "editable": "editable",
    "not editable": "read-only | readonly | read only",
    "empty": "empty | blank | cleared",
}
SYNONYMS = [
    group.split(", ")
    for group in (
        "log in, sign in, login, signin, log on",
        "log out, sign out, logout, signout, log off",
        "register, sign up, signup, create account",
        "delete, remove, destroy, erase, trash",
        "edit, modify, change",
        "add, create, new, add new, create new",
        "save, submit, apply",
        "submit, send",
        "add, put",
        "enable, turn on, switch on, activate",
        "disable, turn off, switch off, deactivate",
        "show, reveal, display, view",
        "continue, next, proceed",
        "confirm, ok, yes",
        "docs, documentation",
        "arguments, args",
        "information, info",
        "statistics, stats",
        "configuration, config",
        "required, missing, mandatory, blank, empty",
        "average, avg, mean",
        "minimum, min",
        "maximum, max",
        "description, desc",
        "select, pick, choose",
        "close, dismiss",
        "cancel, discard, abort",
        "search, find, look up",
        "settings, preferences, options, configuration",
        "refresh, reload",
        "run, execute",
        "duplicate, clone",
        "previous, prev",
        "next, forward",
        "more, more actions, more options, overflow, actions",
        "email, e-mail, mail, email address",
        "username, user name, login, login name",
        "phone, telephone, phone number",
        "quantity, qty",
        "number, count, total",
        "sender, from, sent",
        "recipient, to",
        "id, number",
    )
]
# What a character that stands alone is a picture of, as icons.txt names it.
SYMBOLS = {
    **dict.fromkeys("×✕✖✗✘⨯xX", "close"),
    **dict.fromkeys("+＋➕", "plus"),
    **dict.fromkeys("-−–➖", "minus"),
    **dict.fromkeys("›>❯→▶▸►", "chevron right"),
    **dict.fromkeys("‹<❮←◀◂", "chevron left"),
    **dict.fromkeys("▼▾⌄↓", "chevron down"),
    **dict.fromkeys("▲▴↑", "chevron up"),
    **dict.fromkeys(("»", ">>"), "double chevron right"),
    **dict.fromkeys(("«", "<<"), "double chevron left"),
    **dict.fromkeys(("…", "...", "⋯"), "ellipsis"),
    **dict.fromkeys("✎✏🖉", "pencil"),
    **dict.fromkeys("☰≡", "menu"),
    **dict.fromkeys("✓✔", "check"),
    **dict.fromkeys("★☆", "star"),
    **{"⋮": "kebab", "⚙": "gear", "🗑": "trash", "🔍": "search"},
}
# What may follow a phrase and only comment on it.
COMMENTS = (
    "(, | - | – | —) {first:aside} [{rest}] | [,] (without | while | leaving | rather than | instead of | not) {rest}"
    " | [,] (as well | this time | once more | first | for now) | with {what} still {rest}"
)
SECRET_NOUNS = _set("password passcode passphrase pin token secret")
# Nouns that ask for what a thing holds: "the value of Total" is "Total".
CONTENTS = _set("value text content contents wording figure reading amount")
