"""English sentences that answer a story's lead: they give it a source, or treat it as an open claim.

These are phrases, where the tagger's lists have single words. Only the sentences just after a lead are read.
"""

from storyseg.vocabulary import LazyPattern

_SAYS = r"""(says?|said|tells?|told|writes?|wrote|thinks?|testifie[sd]|(alleg|argu|believ|charg|stat)e[sd]?
    |(claim|contend|maintain|assert|insist|report|reckon|suggest)(s|ed)?|(claim|say|alleg)ing)"""
_CLAIM = "(claim|allegation|accusation|assertion|contention|charge)s?"
_ACCOUNT = rf"""({_CLAIM}|(account|version|report|view|word|opinion|finding|conclusion|suggestion|argument)s?
    |story|picture|verdict|theory|gist|thrust|testimony|case|line|message|characteri[sz]ation)"""
_OPENING = r"^\W*((and|but|or|well|at\ least|anyway),?\ )*"
_THAT = r"(all\ (of\ )?)?(that|this|it|these|those|such)"
_IS = r"(['’]s|,?(\ at\ least,|\ anyway,)?\ (is|are|was|were|comes?|came))(,?\ (all|just|only|at\ least),?)?"
_NO_CLAUSE = r"(?=\W*$|[,;]|\ (in|on|at|to|during|under|and|but)\b)"  # after "says that"

_GIVES_SOURCE = LazyPattern(
    rf"""(?ix)
    {_OPENING}(
        so\ ({_SAYS}|goes|runs|reads)                               # So says a lawsuit.
        | so\ [^,]*\ {_SAYS}{_NO_CLAUSE}                            # Or so a lawsuit claims.
        | (according\ to|in\ the\ {_ACCOUNT}\ of)\ ([^,]*$|.*(at\ least|anyway|that\ is)\W*$)
        | {_THAT}{_IS}?,?\ according\ to                            # That's according to a lawsuit.
        | {_THAT}{_IS}\ (what|how)\ .*\b({_SAYS}|heard|believe)     # That is what a lawsuit alleges.
        | {_THAT}{_IS}\ (the|an?|one|\S+['’]s)\ (\S+\ )?{_ACCOUNT}  # Such is the view of one engineer.
        | {_THAT}{_IS}\ {_SAYS}                                     # All this is alleged in a lawsuit.
        | (all\ (of\ )?)(that|this)\ comes\ from | ({_THAT}{_IS}\ )?if\ you\ believe
    )(?!\w)
    | ^\W*or\ at\ least\b | \bat\ least,?\ according\ to\b | \bis\ to\ be\ believed\b
    | \b{_SAYS}\ (so|as\ much|(all\ (of\ )?)?(this|that)){_NO_CLAUSE}  # A lawsuit says so.
    """
)
_DISPUTES = LazyPattern(
    rf"""(?ix)\b(
        (the|that|this|these|those|such|his|her|their)\ (\w+\ )?{_CLAIM}
        | ((disput|challeng)(e[sd]?|ing)|(reject|contest)(s|ed|ing)?|dismiss(e[sd])?|push(es|ed)?\ back\ on)
          \ ((it|this|that){_NO_CLAUSE}|all|everything|(the|that|this)\ {_ACCOUNT})
        | (no\ such\ thing|nothing\ of\ the\ (kind|sort)|nothing\ wrong|no\ wrongdoing|not\ guilty)
        | (never|not|\w+n['’]t)\ (happen(ed)?|true|(been\ )?prove[dn]) | none\ of\ (it|this|that)
        | (says?|said|insists?)\ otherwise | disagrees? | no\ truth
    )\b"""
)
_CHARGE = LazyPattern(
    r"(?i)\b(charged with|charges|indict\w+|arrest\w*|su(es|ed|ing)|lawsuits?|on trial|plead\w+"
    r"|investigat\w+)\b"
)


def gives_source(reply: str) -> bool:
    """Tell whether a sentence makes what came before someone's word: "So says a former engineer."."""
    return bool(_GIVES_SOURCE.search(reply))


def disputes(reply: str) -> bool:
    """Tell whether a sentence contests what came before, or calls it a claim: "The firm disagrees."."""
    return bool(_DISPUTES.search(reply))


def reports_a_charge(lead: str) -> bool:
    """Tell whether a sentence stays true however the accused replies: "The mayor has been arrested."."""
    return bool(_CHARGE.search(lead))
